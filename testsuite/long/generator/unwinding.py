"""Indirect calls that are left by longjmp or by an exception."""

from generator.syntax import format_block


def write_setjmp(scenario):
    target_unit, call_unit = scenario.choose_unit(), scenario.choose_unit()
    scenario.add_declaration(
        "#include <setjmp.h>\ntypedef u32 (*@fn)(u32);\nextern jmp_buf @jump_buffer;")
    scenario.add_definition(target_unit, "jmp_buf @jump_buffer;")
    targets = [f"@target{index}" for index in range(scenario.rng.randint(2, 4))]
    for target in targets:
        jump = scenario.make_editable_rng().choice(
            ("", "if (x % 5 == 0) longjmp(@jump_buffer, 1);",
             "if (x % 64 == 0) longjmp(@jump_buffer, 2);", "longjmp(@jump_buffer, 2);"))
        scenario.define_function(f"u32 {target}(u32 x)",
                                 [f"record(x); {jump}", f"return {scenario.make_arithmetic('x')};"],
                                 target_unit)
    scenario.define_table("@fn", "@table", targets, target_unit)
    scenario.define_function("u32 @nested(@fn f, u32 x)", ["return f(x) + 1;"])
    call = scenario.rng.choice(("f({})", "@nested(f, {})"))
    scenario.define_function("u32 @guarded(@fn f, u32 x)", [
        "volatile u32 progress = 0;",
        format_block("switch (setjmp(@jump_buffer))", [
            f"case 0: progress = 1; progress = {call.format('x')}; record(f(progress)); break;",
            "case 1: return progress + x;",
            f"default: if (progress == 1) {{ progress = 2; return {call.format('~x')}; }}",
        ]),
        "return progress;",
    ], call_unit)
    scenario.define_hot_loop(call_unit,
                             [f"record(@guarded(@table[{scenario.make_index(len(targets))}], x));"])


def write_exceptions(scenario):
    rng = scenario.rng
    target_unit, call_unit = scenario.choose_unit(), scenario.choose_unit()
    scenario.add_declaration("\n".join((
        "struct @error { u32 code; virtual u32 kind() const { return 1; } };",
        "struct @derived_error : @error { u32 kind() const override { return code; } };",
        "struct @guard { u32 id; ~@guard() { record(id); } };",
        # The destructor forces a return slot. Results are prvalues, so C++17 makes no copies.
        "struct @owned { u32 id; ~@owned() { record(~id); } operator u32() const { return id; } };",
        f"typedef {rng.choice(('u32', 'u32', '@owned'))} @result;",
        "typedef @result (*@fn)(u32);",
    )))
    targets = [f"@target{index}" for index in range(rng.randint(2, 4))]
    for target in targets:
        target_rng = scenario.make_editable_rng()
        throw = target_rng.choice(("", "throw x;", "{ @error e; e.code = x; throw e; }",
                                  "{ @derived_error e; e.code = x; throw e; }"))
        # Throwing takes microseconds, so it stays rare enough for a run to be quick.
        statement = f"if (x % {target_rng.choice((7, 40, 300))} == 0) {throw}" if throw else ";"
        specifier = "" if throw else target_rng.choice(("", " noexcept"))
        scenario.define_function(f"@result {target}(u32 x){specifier}",
                                 ["@guard g{x};"] * scenario.draw_boolean(0.5) +
                                 [statement, f"return @result{{{scenario.make_arithmetic('x')}}};"],
                                 target_unit)
    scenario.define_table("@fn", "@table", targets, target_unit)

    specifier, body = rng.choice((
        ("", ["@guard g{1};", "return f(x);"]),
        ("", ["@guard g{2};", "x = f(x);", "@guard h{x};", "return f(x + 1);"]),
        ("", ["try { x = f(x); } catch (u32 code) { x = f(code + 1); }", "return x;"]),
        ("", ["try { return f(x); } catch (const @derived_error &e) { record(e.code); throw; }"]),
        ("", ["u32 y = 1;", "try { y = f(x); y = f(y); } catch (@error &) { y += 3; }",
              "return y;"]),
        (" noexcept", ["try { @guard g{3}; return f(x); } catch (...) { return 9; }"]),
        ("", ["struct last { @fn f; u32 x; ~last() { try { f(x); } catch (...) { record(5); } } };",
              "last cleanup{f, x / 2};", "return f(x);"]),
    ))
    scenario.define_function(f"u32 @middle(@fn f, u32 x){specifier}", body, call_unit)
    scenario.define_hot_loop(call_unit, [
        format_block("try", [
            "@guard g{i};", f"record(@middle(@table[{scenario.make_index(len(targets))}], x));",
            f"@fn f = @table[{scenario.make_index(len(targets))}];", "u32 result = f(x / 3);",
            "record(result);"
        ]),
        "catch (const @error &e) { record(e.kind()); }",
        "catch (u32 code) { record(code); }",
    ], iterations=2000)
