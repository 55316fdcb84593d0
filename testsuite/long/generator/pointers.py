"""Calls through function pointers of varied signatures, storage and targets."""

from generator.values import Signature


def write_pointer_calls(scenario):
    signature = Signature.draw_signature(scenario.make_editable_rng(),
                                         variadic=scenario.draw_boolean(0.15))
    target_unit = scenario.choose_unit()
    call_unit = target_unit if scenario.draw_boolean(0.5) else scenario.choose_unit()
    scenario.add_declaration(f"typedef {signature.format_head('(*@fn)')};")
    scenario.add_declaration("extern @fn @saved_pointer;")
    scenario.add_definition(target_unit, "@fn @saved_pointer;")

    targets = [f"@target{index}" for index in range(scenario.rng.randint(2, 5))]
    body = None
    for target in targets:
        # Some targets share a body, so identical code folding can merge them.
        if not body or scenario.draw_boolean(0.85):
            body = signature.format_body(scenario, scenario.rng.randrange(99),
                                         has_effect=scenario.draw_boolean(0.6))
        # Some overwrite the pointer through which they may have been called.
        scenario.define_function(signature.format_head(target),
                                 ["@saved_pointer = 0;"] * scenario.draw_boolean(0.2) + body,
                                 target_unit)

    fetch = _write_target_storage(scenario, targets, target_unit, call_unit)
    body = []
    for index in range(scenario.rng.randint(1, 2)):
        body.append(f"@fn f{index} = {fetch.format(scenario.make_index(len(targets)))};")
        body += _write_site(scenario, signature, f"f{index}", call_unit)
    scenario.define_hot_loop(call_unit, body)


def _write_target_storage(scenario, targets, target_unit, call_unit):
    """Stores the targets; returns the format of an expression that fetches one by index."""
    kind = scenario.rng.choice(("table", "table", "member", "getter"))
    if kind == "table":
        scenario.define_table("@fn", "@table", targets, target_unit, public=target_unit != call_unit
                              or scenario.draw_boolean(0.3))
        return "@table[{}]"
    if kind == "member":
        scenario.add_declaration("struct @ops { int tag; @fn call; };")
        entries = [f"{{{index}, {target}}}" for index, target in enumerate(targets)]
        scenario.define_table("struct @ops", "@table", entries, target_unit)
        return "(@table + {})->call"
    choices = "".join(f"k == {index} ? {target} : "
                      for index, target in enumerate(scenario.shuffle_items(targets)))
    scenario.add_declaration("@fn @get(u32 k);")
    scenario.add_definition(target_unit, f"@fn @get(u32 k) {{ return {choices}(@fn)0; }}")
    return "@get({})"


def _write_site(scenario, signature, pointer, unit):
    """Returns statements that call through the variable `pointer`."""
    call = signature.format_call(pointer)
    kind = scenario.rng.choice(("plain", "unused", "twice", "tail", "global", "joined", "inner"))
    result = signature.result
    if kind == "tail":
        scenario.define_function(
            f"{result.name if result else 'void'} @pass_{pointer}(@fn f, u32 x)",
            [f"{'return ' * bool(result)}{signature.format_call('f')};"], unit)
        return [signature.format_traced_call(f"@pass_{pointer}({pointer}, x)")]
    if kind == "joined" and result:
        return [f"{result.name} {pointer}_result = {result.format_value('i')};",
                f"if (x & 7) {pointer}_result = {call};",
                signature.format_traced_call(f"{pointer}_result")]
    if kind == "global":
        through_global = signature.format_traced_call(signature.format_call("@saved_pointer"))
        return [
            f"@saved_pointer = {pointer};", through_global, f"if (@saved_pointer) {through_global}"
        ]
    return {
        "unused": [f"{call};", "record(i);"],
        "twice": [signature.format_traced_call(call), "x += i;",
                  signature.format_traced_call(call)],
        "inner": [f"for (u32 n = x & 3; n; n--, x++) {signature.format_traced_call(call)}"],
    }.get(kind, [signature.format_traced_call(call)])
