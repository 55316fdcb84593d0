"""Character classes and case conversion in threads, while the locale changes."""

from generator.syntax import format_block

LOCALE_NAME = "dotted"
# As in Turkish, the ASCII letters i and I do not convert to each other.
CASE_PAIRS = [
    *((lower, lower - 32) for lower in range(ord("a"),
                                             ord("z") + 1) if lower != ord("i")), (ord("i"), 0xDD),
    (0xFD, ord("I")), (0xE9, 0xC9)
]
WORKER_COUNT = 2
PHASE_COUNT = 4


def format_locale_files():
    """The character map and the source of the locale LOCALE_NAME, for localedef."""
    def format_symbol(code):
        return f"<U{code:04X}>"

    def format_pairs(pairs):
        return ";".join(f"({format_symbol(first)},{format_symbol(second)})"
                        for first, second in pairs)

    lower_codes, upper_codes = zip(*CASE_PAIRS)
    return {
        "locale.charmap": "\n".join([
            "<code_set_name> ISO-8859-1", "<escape_char> /", "CHARMAP",
            *(f"{format_symbol(code)} /x{code:02x}" for code in range(256)), "END CHARMAP", ""]),
        "locale.source": "\n".join([
            "LC_CTYPE", f"lower {';'.join(map(format_symbol, lower_codes))}",
            f"upper {';'.join(map(format_symbol, upper_codes))}",
            f"toupper {format_pairs(CASE_PAIRS)}",
            f"tolower {format_pairs(zip(upper_codes, lower_codes))}", "END LC_CTYPE", ""]),
    }


def write_locale_changes(scenario):
    rng = scenario.rng
    scenario.program.has_locale = True
    # <ctype.h>'s inline functions miss another thread's setlocale; the library's functions do not.
    scenario.program.header.insert(0, "#define __NO_CTYPE 1")
    scenario.require_threads()
    scenario.add_declaration("#include <locale.h>")
    unit = scenario.choose_unit()
    conversions = rng.sample(("toupper(c)", "tolower(c)", "!isalpha(c)", "!isupper(c)"), 3)
    scenario.add_declaration("u32 @convert(u32 sum);")
    scenario.add_definition(scenario.choose_unit(), format_block("u32 @convert(u32 sum)", [
        format_block("for (u32 k = 0; k < 2048; k++)", [
            "int c = (int)((k + sum % 2) & 255);",
            *(f"sum = sum * 31 + (u32){conversion};" for conversion in conversions)]),
        "return sum;"]))

    # Each mask has one bit for each phase. Training sometimes sees only the C locale.
    def make_phase_mask():
        return f"(input ? {rng.randrange(16)} : {rng.choice((0, rng.randrange(16)))})"

    scenario.add_definition(unit, "\n".join((
        "static pthread_barrier_t @barrier;\nstatic locale_t @locale;",
        format_block("static void *@run_worker(void *argument)", [
            "u32 *sum = (u32 *)argument;",
            f"u32 mask = *sum ? {make_phase_mask()} : 0;",
            format_block(f"for (u32 phase = 0; phase < {PHASE_COUNT}; phase++)", [
                "pthread_barrier_wait(&@barrier);",
                "if (mask) uselocale(mask >> phase & 1 ? @locale : LC_GLOBAL_LOCALE);",
                "*sum = @convert(*sum);", "pthread_barrier_wait(&@barrier);"]),
            "return 0;"]))))
    scenario.define_entry_point(unit, [
        f"pthread_t workers[{WORKER_COUNT}];", f"u32 sums[{WORKER_COUNT}];",
        f'@locale = newlocale(LC_CTYPE_MASK, "{LOCALE_NAME}", 0);',
        "if (!@locale) __builtin_trap();",
        f"pthread_barrier_init(&@barrier, 0, {WORKER_COUNT + 1});",
        f"for (u32 k = 0; k < {WORKER_COUNT}; k++)",
        "  sums[k] = k, pthread_create(&workers[k], 0, @run_worker, &sums[k]);",
        format_block(f"for (u32 phase = 0; phase < {PHASE_COUNT}; phase++)", [
            # In phase 0 the workers may not have started, so the locale does not change.
            f'if (phase) setlocale(LC_CTYPE, {make_phase_mask()} >> phase & 1 ? "{LOCALE_NAME}" '
            ': "C");',
            "pthread_barrier_wait(&@barrier);", "record(@convert(phase));",
            "pthread_barrier_wait(&@barrier);"]),
        f"for (u32 k = 0; k < {WORKER_COUNT}; k++) pthread_join(workers[k], 0), record(sums[k]);",
        'setlocale(LC_CTYPE, "C");', "freelocale(@locale);"])
