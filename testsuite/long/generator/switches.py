"""Switches over varied types and labels, and interpreter loops."""

from generator.syntax import format_block

# Each index type with its minimum and maximum value.
INDEX_TYPES = (
    ("signed char", -128, 127), ("unsigned char", 0, 255), ("short", -2**15, 2**15 - 1),
    ("int", -2**31, 2**31 - 1), ("u32", 0, 2**32 - 1), ("long long", -2**63, 2**63 - 1),
    ("u64", 0, 2**64 - 1), ("enum @kind", -128, 127),
)


def _format_literal(type_name, value):
    return f"({type_name}){value}" if abs(value) < 2**31 else f"({type_name}){value % 2**64:#x}ull"


def _draw_labels(rng, count, minimum, maximum):
    """Disjoint (low, high) ranges within the type, in random order."""
    gaps = rng.choice(((1,), (1,), (1, 1, 2, 3), (1, 1, 1, min(1000, maximum // 16))))
    widths = rng.choice(((0,), (0, 0, 0, 1, 4)))
    ranges, low = [], 0
    for _ in range(count):
        ranges.append((low, low + rng.choice(widths)))
        low = ranges[-1][1] + rng.choice(gaps)
    span = ranges[-1][1]
    base = rng.choice((0, 1, -span // 2, minimum, maximum - span, 2**32 - 3, 2**31 - 3))
    base = max(minimum, min(base, maximum - span))
    return rng.sample([(base + low, base + high) for low, high in ranges], count)


def write_switch(scenario):
    name, minimum, maximum = scenario.rng.choice(INDEX_TYPES)
    count = scenario.rng.randint(5, 12)
    call_unit = scenario.choose_unit()
    if name.startswith("enum"):
        scenario.add_declaration(f"{name} {{ @minimum = {minimum}, @maximum = {maximum} }};")
    rng = scenario.make_editable_rng()
    labels = _draw_labels(rng, count, minimum, maximum)

    # Values adjacent to the labels, the type's limits, and a label with a different upper half.
    unlabelled_values = [
        min(labels)[0] - 1,
        max(labels)[1] + 1,
        rng.choice((minimum, maximum)), labels[0][0] ^ 2**32
    ]
    values = [rng.randint(*label) for label in labels] + unlabelled_values
    scenario.define_table(
        name, "@values",
        [_format_literal(name, max(minimum, min(value, maximum))) for value in values],
        scenario.choose_unit())

    heads = [
        f"case {_format_literal(name, low)}{f' ... {_format_literal(name, high)}' * (high > low)}:"
        for low, high in labels
    ]
    if scenario.draw_boolean(0.75):
        heads.insert(scenario.rng.randint(0, count), "default:")
    arms = [f"{head} " + scenario.rng.choice((
        "x = {0}; break;", "record({0}); break;", "record(x); x = {0}; break;", "return {0};",
        "x = {0};", ";", "x += (u32)value; break;", "if (x & 4) break; x = {0};",
    )).format(scenario.make_arithmetic("x")) for head in heads]
    scenario.define_function(f"u32 @select({name} value, u32 x)",
                             [format_block("switch (value)", arms), "return x;"], call_unit)
    scenario.define_hot_loop(call_unit,
                             [f"record(@select(@values[{scenario.make_index(len(values))}], x));"])


def write_interpreter(scenario):
    count = scenario.rng.randint(6, 14)
    call_unit = scenario.choose_unit()
    scenario.define_function("u32 @helper(u32 a)",
                             ["record(a);", f"return {scenario.make_arithmetic('a')};"])
    # Control only moves forward, except for a jump that `jumps_left` bounds. The code ends in two
    # halts, because an instruction may skip the first.
    halt = 16
    arms = [
        f"case {opcode}: " + scenario.rng.choice((
            "a = {0}; break;",
            "b += {0}; continue;",
            "a ^= b; b = {0}; break;",
            "a = {0};",
            "a += *pc++; break;",
            "if (a & 1) pc++; break;",
            "a = @helper(a); break;",
            "stack[top++ & 3] = {0}; break;",
            "b ^= stack[--top & 3]; break;",
            "if (jumps_left) {{ jumps_left--; pc = code; }} break;",
            "if (a % 97 == 0) return b; break;",
        )).format(scenario.make_arithmetic("a")) for opcode in scenario.shuffle_items(range(count))
    ]
    arms += ["default: b++; break;", f"case {halt}: return a + b;"]
    dispatch = scenario.rng.choice(("*pc++", "*pc++ & 31"))
    epilogue = scenario.rng.choice(([], [], ["b += a >> 3;"]))
    scenario.define_function("u32 @run(const unsigned char *code, u32 a)", [
        "const unsigned char *pc = code;",
        "u32 b = 1, jumps_left = 2, top = 0, stack[4] = {0};",
        format_block("for (;;)", [format_block(f"switch ({dispatch})", arms), *epilogue]),
    ], call_unit)
    scenario.define_hot_loop(call_unit, [
        f"if (i % {scenario.rng.choice((1, 50, 500))} == 0)",
        "  for (u32 k = 0; k < 40; k++)",
        f"    code[k] = (unsigned char){scenario.make_index(count + 1)};",
        "record(@run(code, x));",
    ], before=["unsigned char code[42];", f"code[40] = code[41] = {halt};"], iterations=500)
