"""Call chains that overflow the harness's 1 MiB stack if their frames grow or stay allocated."""

from generator.modifiers import STACK_STATEMENTS
from generator.syntax import format_block

TRAINING_DEPTH = 1000
TAIL_CALL_DEPTH = 150_000
RECURSION_DEPTH = 6000  # Leaves about 170 bytes for each level.


def _write_helper(scenario):
    """Defines @helper, which has a large or variable frame and is too large for GCC's inliner."""
    head = "u32 @helper(u32 value)"
    scenario.add_declaration(f"{head};")
    scenario.add_definition(scenario.choose_unit(), format_block(
        head, [scenario.rng.choice(STACK_STATEMENTS), "MIX16(value)", "return value;"]))


def write_tail_calls(scenario):
    rng = scenario.rng
    scenario.program.required_flags.append("-foptimize-sibling-calls")
    scenario.program.forbidden_flags |= {"-O1", "-fnon-call-exceptions"}
    _write_helper(scenario)
    states = [f"@state{index}" for index in range(rng.randint(2, 4))]
    table_unit = scenario.choose_unit()
    scenario.add_declaration("typedef u32 @state(u32 remaining, u32 sum);\n"
                             f"extern @state *{rng.choice(('', 'const '))}@table[];")
    qualifier = "const " * ("const" in scenario.program.header[-1])
    scenario.add_declaration(f"@state @dispatch, {', '.join(states)};")
    scenario.add_definition(table_unit, f"@state *{qualifier}@table[] = "
                                        f"{{{', '.join(scenario.shuffle_items(states))}}};")

    allows_escaped_locals = scenario.draw_boolean(0.5)

    def define_state(name, statements, callee, requires_musttail):
        attribute = "[[gnu::musttail]] " * (requires_musttail or scenario.draw_boolean(0.3))
        # GCC itself loses an ordinary tail call when it inlines it beside an escaped local.
        noinline = "__attribute__((noinline)) " * (scenario.draw_boolean(0.5)
                                                   or (allows_escaped_locals and not attribute))
        unit = table_unit if scenario.draw_boolean(0.6) else scenario.choose_unit()
        scenario.add_definition(unit, format_block(
            f"{noinline}u32 {name}(u32 remaining, u32 sum)",
            ["if (!remaining) return sum;", *statements,
             f"{attribute}return {callee}(remaining - 1, {scenario.make_arithmetic('sum')});"]))

    define_state("@dispatch", [], f"@table[{scenario.make_index(len(states))}]", False)
    for state in states:
        # An escaped local prevents an ordinary tail call.
        has_escaped_local = allows_escaped_locals and scenario.draw_boolean(0.6)
        statements = ["u32 operand; store_opaque(&operand, remaining); sum += operand;"
                      ] * has_escaped_local + ["sum ^= @helper(sum);"] * scenario.draw_boolean(0.6)
        callee = rng.choice(("@dispatch", "@dispatch", rng.choice(states),
                             f"@table[{scenario.make_index(len(states))}]"))
        define_state(state, statements, callee, has_escaped_local)
    scenario.define_hot_loop(scenario.choose_unit(), [
        f"record(@dispatch(input && !i ? {TAIL_CALL_DEPTH} : {TRAINING_DEPTH}, x));"], iterations=8)


def write_deep_recursion(scenario):
    rng = scenario.rng
    scenario.program.forbidden_flags.add("-fno-inline")
    _write_helper(scenario)
    levels = [f"@level{index}" for index in range(rng.randint(1, 3))]
    scenario.add_declaration(f"typedef u32 @level(u32 depth);\n@level {', '.join(levels)};\n"
                             "extern @level *@first_level;\nextern u32 (*@leaf)(u32);")
    scenario.add_definition(scenario.choose_unit(),
                            "@level *@first_level = @level0;\nu32 (*@leaf)(u32) = @helper;")
    # The cycle can close through a pointer, which hides it from the call graph.
    for level, callee in zip(levels, [*levels[1:], rng.choice(("@level0", "@first_level"))]):
        scenario.add_definition(scenario.choose_unit(), format_block(
            f"__attribute__((noinline)) u32 {level}(u32 depth)",
            ["if (!depth) return 1;", f"u32 result = {callee}(depth - 1);",
             f"return {rng.choice(('@helper', '@helper', '@leaf'))}(result + depth) ^ result;"]))
    scenario.define_hot_loop(scenario.choose_unit(), [
        f"record(@level0(input && !i ? {RECURSION_DEPTH} : {TRAINING_DEPTH}) + @helper(x));"],
        iterations=8)
