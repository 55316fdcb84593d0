"""Short conditional branches on random and periodic data."""

TYPES = ("float", "double", "long double", "int", "u64", "unsigned char")
COMPARISONS = ("<", "<=", ">", "==", "!=")
# `a` to `d` are below 256, and `k` is a random u32. Each statement leaves them below 256.
STATEMENTS = (
    "if (a {0} b) c = d;", "if (a {0} b) a = b;", "c = a {0} b ? a : d;",
    "if (a {0} b) {{ {type} t = a; a = b; b = t; k++; }}",
    "if (a {0} b) {{ c = a; k ^= k >> 3; }} else if (c {1} d) d = b; else k += 5;",
    "if (k & 8) c = b; else d = a;", "if (a {0} b && c {1} d) k = k * 3 + 1;",
    "if (k % 3) k += 1000 / (k % 3);", "k += a {0} b ? (u32)c : k >> 4;",
    "{{ int s = (int)(k >> 1); k ^= (u32)(s < 1000000000 ? s + 1000000000 : s - 5); }}",
    "{{ u32 s = k % 64; k += s < 32 ? 1u << s : 7; }}",
    "{{ u32 late; bool is_set = a {0} b; if (is_set) late = k >> 2; record(k);"
    " if (is_set) k = late; }}",
)


def write_short_branches(scenario):
    rng = scenario.rng
    call_unit = scenario.choose_unit()
    value_type = rng.choice(TYPES)
    statements = [statement.format(*scenario.make_editable_rng().choices(COMPARISONS, k=2),
                                   type=value_type)
                  for statement in rng.sample(STATEMENTS, rng.randint(2, 5))]
    parameters = ", ".join(f"{value_type} {name}" for name in "abcd")
    scenario.define_function(f"u32 @choose({parameters}, u32 k)", [
        *statements, "return k + (u32)a + 3 * (u32)b + 5 * (u32)c + 7 * (u32)d;"], call_unit)
    scenario.define_hot_loop(call_unit, [
        f"u32 first = {scenario.make_index(4)};",
        f"record(@choose(({value_type})first, ({value_type}){rng.choice(('1', '(x >> 9 & 3)'))}, "
        f"({value_type})(x & 255), ({value_type})(x >> 24), x));"])
