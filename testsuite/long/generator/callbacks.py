"""A loop that several callers share, each with a callback of its own."""

LOOPS = (
    # A fold.
    ["for (u32 k = 0; k < n; k++) sum = f(sum, data[k]);"],
    # An insertion sort.
    ["for (u32 k = 1; k < n; k++)",
     "  for (u32 j = k; j && f(data[j - 1], 0) > f(data[j], 0); j--) {",
     "    u32 moved = data[j]; data[j] = data[j - 1]; data[j - 1] = moved;",
     "  }",
     "sum = data[0];"],
    # Recursion that passes the callback down.
    ["if (n < 2) return f(sum, data[0]);",
     "sum = @loop(data, n / 2, f);",
     "sum = f(sum, @loop(data + n / 2, n - n / 2, f));"],
    # Recursion that sometimes passes a different callback down.
    ["if (n > 1) sum = @loop(data + 1, n - 1, data[0] % 29 ? f : @other);",
     "sum = f(sum, data[0]);"],
    # The callback changes inside the loop.
    ["for (u32 k = 0; k < n; k++) {",
     "  sum = f(sum, data[k]);",
     "  if (sum % 61 == 0) f = @other;",
     "}"],
    # The callback is loaded from memory that it may write.
    ["@current = f;",
     "for (u32 k = 0; k < n; k++) sum = @current(sum, data[k]);"],
    # State that every clone of the loop must share.
    ["static u32 calls;",
     "for (u32 k = 0; k < n; k++) sum += f(calls++, data[k]);"],
)


def write_shared_loop(scenario):
    call_unit = scenario.choose_unit()
    scenario.add_declaration("typedef u32 (*@fn)(u32, u32);\nextern @fn @current;")
    scenario.add_definition(scenario.choose_unit(), "@fn @current;")
    scenario.define_function("u32 @other(u32 a, u32 b)", ["return a - b;"])
    scenario.define_function("u32 @loop(u32 *data, u32 n, @fn f)",
                             ["u32 sum = n;", *scenario.rng.choice(LOOPS), "return sum;"])
    entry = "@loop"
    for depth in range(scenario.rng.randint(0, 2)):
        scenario.define_function(
            f"u32 @layer{depth}(u32 *data, u32 n, @fn f)",
            [f"return {entry}(data, n, f){scenario.rng.choice(('', ' + 1'))};"])
        entry = f"@layer{depth}"

    callbacks = [f"@callback{index}" for index in range(scenario.rng.randint(2, 4))]
    for callback in callbacks:
        effect = scenario.rng.choice(
            ("", "", "record(b); ", "if (b % 53 == 0) @current = @other; "))
        scenario.define_function(f"u32 {callback}(u32 a, u32 b)",
                                 [f"{effect}return {scenario.make_arithmetic('a')} + b;"],
                                 call_unit)
    scenario.define_table("@fn", "@table", callbacks, call_unit, public=False)

    body = ["for (u32 k = 0; k < 8; k++) data[k] = x * (k + 1) >> k;"]
    for callback in [
            *scenario.shuffle_items(callbacks), f"@table[{scenario.make_index(len(callbacks))}]"
    ]:
        condition = f"if ({scenario.make_index(2)}) " * scenario.draw_boolean(0.3)
        body.append(f"{condition}record({entry}(data, 3 + x % 6, {callback}));")
    scenario.define_hot_loop(call_unit, body, before=["u32 data[8];"], iterations=1000)
