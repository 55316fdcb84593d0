"""Interpreters that dispatch through label addresses."""

from generator.syntax import format_block

CODE_LENGTH = 24
# Control only moves forward, except for one jump that `jumps_left` bounds. `#` is the dispatch.
HANDLERS = (
    "a = {0}; #", "b += {0}; #", "a ^= b; b = {0}; #", "a = {0};", "if (a & 1) pc++; #",
    "a = step(a); #", "b = step(b) + a; #", "a = @helper(a); #", "stack[top++ & 3] = {0}; #",
    "b ^= stack[--top & 3]; #", "if (jumps_left) {{ jumps_left--; pc = 0; }} #",
    "if (a % 97 == 0) return b; #", "if (a & 2) goto op0; #", "if (a & 4) {{ b++; # }} a++; #",
    "for (u32 n = a & 3; n; n--) b = step(b); #", "#",
    "switch (a & 3) {{ case 0: b++; break; case 1: # default: b = {0}; }} #",
)
CXX_HANDLERS = ("try {{ a = @throw_rarely(a); }} catch (u32 code) {{ b += code; }} #",)


def _draw_dispatch(scenario, labels):
    """Returns the statements that set up the dispatch, and the address of the next handler."""
    addresses = ", ".join(f"&&{label}" for label in labels)
    kind = scenario.rng.choice(
        ("static", "static", "writable", "automatic", "offsets", "translated", "cached"))
    if kind == "offsets":
        offsets = ", ".join(f"(int)((char *)&&{label} - (char *)&&op0)" for label in labels)
        return [f"static const int offsets[] = {{{offsets}}};"], \
            "(void *)((char *)&&op0 + offsets[code[pc++]])"
    table = f"{'static ' * (kind == 'static')}void *const labels[] = {{{addresses}}};"
    if kind == "writable":
        patch = "if (input && a % 64 == 0) labels[0] = labels[1];"
        return [f"static void *labels[] = {{{addresses}}};",
                *[patch] * scenario.draw_boolean(0.5)], "labels[code[pc++]]"
    if kind in ("static", "automatic"):
        return [table], "labels[code[pc++]]"
    translate = f"for (u32 k = 0; k < {CODE_LENGTH + 2}; k++) threaded[k] = labels[code[k]];"
    if kind == "translated":
        return [table, f"void *threaded[{CODE_LENGTH + 2}];", translate], "threaded[pc++]"
    # The addresses outlive the call, so every caller must reach the same copy of the function.
    return [table, f"static void *threaded[{CODE_LENGTH + 2}];",
            f"if (!threaded[0] || a % 256 == 0) {translate}"], "threaded[pc++]"


def write_threaded_interpreter(scenario):
    rng = scenario.rng
    count = rng.randint(3, 12)
    call_unit = scenario.choose_unit()
    scenario.add_declaration("typedef u32 (*@fn)(u32);")
    scenario.define_function("u32 @helper(u32 a)",
                             ["record(a);", f"return {scenario.make_arithmetic('a')};"])
    if scenario.cxx:
        scenario.define_function("u32 @throw_rarely(u32 a)",
                                 ["if (a % 509 == 0) throw a;", "return a + 1;"])
    steps = ["@step0", "@step1"]
    for step in steps:
        scenario.define_function(f"u32 {step}(u32 a)", [f"return {scenario.make_arithmetic('a')};"])

    labels = [f"op{index}" for index in range(count)]
    setup, address = _draw_dispatch(scenario, [*scenario.shuffle_items(labels), "halt", "invalid"])
    has_single_dispatch = scenario.draw_boolean(0.2)
    dispatch = "goto dispatch;" if has_single_dispatch else f"goto *{address};"
    # GCC moves exception handlers to another section, and then cannot assemble label differences.
    allows_exceptions = scenario.cxx and "offsets" not in address
    templates = [
        HANDLERS[0], *rng.choices(HANDLERS + CXX_HANDLERS * allows_exceptions, k=count - 1)
    ]
    handlers = [f"{label}: {template.format(scenario.make_arithmetic('a')).replace('#', dispatch)}"
                for label, template in zip(labels, templates)]
    has_setjmp = not scenario.cxx and scenario.draw_boolean(0.15)
    if has_setjmp:
        # The function then has abnormal edges of two kinds.
        scenario.add_declaration("#include <setjmp.h>")
        setup += ["jmp_buf buffer;", "if (setjmp(buffer)) return 43;"]
        handlers[-1] += f" if (b % 5 == 0) longjmp(buffer, 1); {dispatch}"
        handlers[-1] = handlers[-1].replace(":", ": if (a % 61 == 0) longjmp(buffer, 1);", 1)
    scenario.add_declaration("u32 @run(const unsigned char *code, @fn step, u32 a);")
    scenario.add_definition(scenario.choose_unit(), format_block(
        "u32 @run(const unsigned char *code, @fn step, u32 a)", [
            "u32 pc = 0, b = 1, jumps_left = 2, top = 0, stack[4] = {0};", *setup,
            f"dispatch: goto *{address};", *handlers, "halt: return a + b;",
            # No input reaches this handler, and a compiler may move it to a cold section.
            f"invalid: {rng.choice(('exit(3);', 'return 0;'))}"]))
    # The code ends in two halts, because an instruction may skip the first.
    scenario.define_hot_loop(call_unit, [
        f"if (i % {rng.choice((1, 50, 500))} == 0)",
        f"  for (u32 k = 0; k < {CODE_LENGTH}; k++)",
        f"    code[k] = (unsigned char){scenario.make_index(count)};",
        *(f"record(@run(code, {step}, x));" for step in steps),
    ], before=[f"unsigned char code[{CODE_LENGTH + 2}];",
               f"code[{CODE_LENGTH}] = code[{CODE_LENGTH + 1}] = {count};"], iterations=500)
