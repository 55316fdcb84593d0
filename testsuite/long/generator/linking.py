"""Programs that link only if the compiler adds no reference, or whose linker redirects calls."""

from generator.program import ISOLATED, OVERRIDES
from generator.syntax import format_block


def write_collected_sections(scenario):
    """Code that refers to undefined symbols, and that --gc-sections removes."""
    scenario.program.required_flags += ["-ffunction-sections", "-fdata-sections",
                                        "-Wl,--gc-sections"]
    scenario.add_declaration("\n".join((
        "typedef u32 (*@fn)(u32);", "#pragma GCC visibility push(hidden)",
        "u32 @undefined(u32), @dead(u32), @optional(u32), @optional_dependency(u32);",
        "extern const @fn @dead_table[2];", "@fn @get_step(void);", "#pragma GCC visibility pop")))
    scenario.add_definition(ISOLATED, "u32 @dead(u32 a) { return @undefined(a); }")
    scenario.add_definition(0, "const @fn @dead_table[2] = {@dead, @dead};")
    # @optional is reachable, and its dependency defined, only in the second executable.
    scenario.add_definition(ISOLATED,
                            "u32 @optional(u32 a) { return @optional_dependency(a) + 1; }")
    scenario.add_definition(OVERRIDES, "u32 @optional_dependency(u32 a) { return a * 5; }\n"
                                       "@fn @get_step(void) { return @optional; }")
    scenario.define_function("u32 @step(u32 a)", [f"return {scenario.make_arithmetic('a')};"])
    scenario.add_definition(0, "__attribute__((weak)) @fn @get_step(void) { return @step; }")
    scenario.define_function("u32 @repeat(@fn f, u32 a)",
                             ["for (u32 n = 0; n < 4; n++) a = f(a);", "return a;"], used_in=0)
    scenario.define_hot_loop(0, ["record(@repeat(@get_step(), x));"])


def write_wrapped_template(scenario):
    """An explicit instantiation whose callers pass different callbacks, mocked with --wrap."""
    head = "template <class T> T @fold(T (*step)(T), T a)"
    scenario.add_declaration(f"{head};")
    scenario.add_definition(ISOLATED, "\n".join((
        format_block(head, ["for (int n = 0; n < 8; n++) a = step(a);", "return a;"]),
        "template u32 @fold(u32 (*)(u32), u32);")))
    name = scenario.expand_prefix("@fold")
    symbol = f"_Z{len(name)}{name}IjET_PFS0_S0_ES0_"
    scenario.add_definition(OVERRIDES, f'extern "C" u32 __real_{symbol}(u32 (*)(u32), u32);')
    result = scenario.rng.choice(("step(a)", f"__real_{symbol}(step, a)"))
    scenario.define_wrapper(symbol, "u32 {}(u32 (*step)(u32), u32 a)", [f"return {result} + 1;"])
    steps = ["@step0", "@step1"]
    for step in steps:
        scenario.define_function(f"u32 {step}(u32 a)",
                                 [f"return {scenario.make_arithmetic('a')};"], used_in=0)
    scenario.define_hot_loop(0, [f"record(@fold({step}, x));" for step in steps])


def write_function_versions(scenario):
    """Versions that a header declares, called directly and through a table."""
    clones = '__attribute__((target_clones("default", "sse4.2", "avx2"))) u32 @cloned(@fn f, u32 a)'
    scenario.add_declaration(f"typedef u32 (*@fn)(u32);\n{clones};")
    # Every unit that calls it emits a resolver, and the linker must keep the defining unit's,
    # which is the first.
    scenario.add_definition(0, format_block(
        clones, ["for (u32 n = 0; n < 4; n++) a = f(a);", "return a;"]))
    steps = ["@step0", "@step1", "@naked"]
    for step in steps[:2]:
        scenario.define_function(f"u32 {step}(u32 a)", [f"return {scenario.make_arithmetic('a')};"])
    scenario.add_declaration("u32 @naked(u32);")
    scenario.add_definition(scenario.choose_unit(), format_block(
        "__attribute__((naked, no_profile_instrument_function, no_stack_protector)) "
        "u32 @naked(u32 a)", ['__asm__("lea 7(%rdi), %eax; ret");']))
    call_unit = 0 if scenario.program.has_library else scenario.choose_unit()
    direct_calls = []
    if scenario.cxx:
        # GCC emits the dispatcher only for a function that is also called directly.
        direct_calls.append("record(@versioned(1));")
        steps.append("@versioned")
        result = scenario.make_arithmetic("a")
        for target in ("default", "avx2"):
            scenario.add_definition(call_unit, f'__attribute__((target("{target}"))) '
                                               f"u32 @versioned(u32 a) {{ return {result}; }}")
    scenario.define_hot_loop(call_unit, [
        f"record(table[{scenario.make_index(len(steps))}](x));",
        *(f"record(@cloned({step}, x));" for step in steps[:2]),
    ], before=[*direct_calls, f"@fn table[] = {{{', '.join(scenario.shuffle_items(steps))}}};"])


def write_freestanding_unit(scenario):
    """A unit with its own string functions, which is also linked without a C library.

    In the hosted executables, its definitions replace those of the C library.
    """
    rng = scenario.rng
    calls = rng.sample(("a += (u32)strnlen(text, a % 16);",
                        "a += bcmp(text, text + 8, a % 8) != 0;",
                        "a += (u32)strlen(text + a % 8);", "a += strcmp(text + 12, \"mno\") == 0;",
                        "a += memcmp(text, text + 1, a % 8) < 0;"), 3)
    compare_bytes = "for (; n; n--, p++, q++) if (*p != *q) return *p - *q;"
    byte_pointers = "const unsigned char *p = left, *q = right;"
    functions = {
        "size_t strlen(const char *s)": "size_t n = 0; while (s[n]) n++; return n;",
        "size_t strnlen(const char *s, size_t limit)":
            "size_t n = 0; while (n < limit && s[n]) n++; return n;",
        "int strcmp(const char *s, const char *t)":
            "while (*s && *s == *t) s++, t++; return (unsigned char)*s - (unsigned char)*t;",
        "int memcmp(const void *left, const void *right, size_t n)":
            f"{byte_pointers} {compare_bytes} return 0;",
        "int bcmp(const void *left, const void *right, size_t n)":
            f"{byte_pointers} {compare_bytes} return 0;",
    }
    scenario.program.freestanding_unit = scenario.add_file(
        "@unit.c", "\n".join((
            "typedef unsigned u32;\ntypedef __SIZE_TYPE__ size_t;\nstatic volatile u32 call_count;",
            *(f"__attribute__((noinline)) {head} {{ call_count++; {body} }}"
              for head, body in functions.items()),
            *(f"static u32 step{index}(u32 a) {{ return {scenario.make_arithmetic('a')}; }}"
              for index in (0, 1)), "u32 (*volatile @steps[])(u32) = {step0, step1};",
            'char @text[] = "abcdefghabcdmno";',
            format_block("u32 freestanding_main(void)", [
                "u32 a = 1;", "const char *text = @text;", "call_count = 0;",
                format_block("for (u32 i = 0; i < 4000; i++)",
                             ["a = @steps[i % 8 == 0](a + i);", *calls]),
                "return (a + call_count) % 101;"
            ]))))
    scenario.add_declaration("EXTERN_C u32 freestanding_main(void);")
    scenario.define_entry_point(0, ["record(freestanding_main());"])
