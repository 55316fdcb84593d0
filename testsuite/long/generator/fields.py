"""Stores to bit-fields that share words with each other, and lie beside plain members."""

from generator.syntax import format_block

TYPES = (("unsigned char", 8), ("unsigned short", 16), ("u32", 32), ("int", 32), ("u64", 64),
         ("bool", 1))


def _draw_members(scenario, prefix):
    """Returns the declarations, and the names that they declare."""
    rng = scenario.rng
    lines, names = [], []
    for index in range(rng.randint(2, 7)):
        kind, bits = rng.choice(TYPES)
        names.append(f"{prefix}{index}")
        width = f" : {rng.randint(1, min(bits, rng.choice((7, 20, 64))))}"
        lines.append(f"{kind} {names[-1]}{width * scenario.draw_boolean(0.85)};")
        lines += [f"u32 : {rng.choice((0, 3))};"] * scenario.draw_boolean(0.1)
    return lines, names


def write_bit_fields(scenario):
    rng = scenario.rng
    call_unit = scenario.choose_unit()
    packed = "__attribute__((packed)) " * scenario.draw_boolean(0.25)
    lines, names = _draw_members(scenario, "own")
    bases = ""
    if scenario.cxx and scenario.draw_boolean(0.6):
        # With a constructor, the base's tail padding holds the members that follow.
        base_lines, base_names = _draw_members(scenario, "base")
        clear = " ".join(f"{name} = 0;" for name in base_names)
        scenario.add_declaration(
            format_block("struct @base", [f"@base() {{ {clear} }}", *base_lines], ";"))
        bases, names = " : @base", names + base_names
    scenario.add_declaration(format_block(f"struct {packed}@record{bases}", lines, ";"))

    def make_store():
        return f"r->{rng.choice(names)} {rng.choice(('=', '=', '^=', '|='))} " \
               f"{scenario.make_arithmetic('x')};"

    scenario.define_function("void @change(struct @record *r, u32 x)",
                             [make_store() for _ in range(3)], call_unit)
    scenario.define_hot_loop(call_unit, [
        "struct @record *r = &records[x >> 9 & 7];",
        make_store(),
        f"if ({scenario.make_index(2)}) @change(r, x); else {make_store()}",
        "r = &records[x >> 13 & 7];",
        *(f"record((u64)r->{name});" for name in names),
    ], before=["static struct @record records[8];"])


def write_tail_padding(scenario):
    """Stores to a class's last bit-fields, around stores to a member that reuses its padding."""
    rng = scenario.rng
    widths = [rng.randint(1, 7), *rng.choices((3, 9, 12, 20), k=rng.randint(1, 2))]
    field_type = rng.choice(("u32", "u32", "u64"))
    scenario.add_declaration("\n".join((
        "struct @root { long id = 0; };",
        format_block(f"struct @flags{rng.choice(('', ' : @root', ' : virtual @root'))}", [
            *["virtual ~@flags() {}"] * scenario.draw_boolean(0.2),
            *(f"{field_type} field{index} : {width} = 0;" for index, width in enumerate(widths))],
            ";"))))
    is_base = scenario.draw_boolean(0.7)
    scenario.add_declaration(
        "struct @node : @flags { unsigned char mark = 0; };" if is_base else
        "struct @node { [[no_unique_address]] @flags flags; unsigned char mark = 0; };")
    head = "void @update(@flags *flags, @node *node, u32 x)"
    scenario.add_declaration(f"{head};")
    scenario.add_definition(scenario.choose_unit(), format_block(f"[[gnu::noipa]] {head}", [
        "flags->field0 = x;", "node->mark = (unsigned char)(x >> 8);",
        f"if (input < 5) flags->field{rng.choice((0, 0, 1))} = x + 1;"]))
    scenario.define_hot_loop(scenario.choose_unit(), [
        "@update(flags, &node, x);", "record(node.mark);",
        *(f"record(flags->field{index});" for index in range(len(widths))),
    ], before=["@node node;", f"@flags *flags = &node{'' if is_base else '.flags'};"])
