"""A named C++ module and header units, whose functions are hot targets in an importing unit."""

from generator.syntax import format_block


def write_modules(scenario):
    program = scenario.program
    program.required_flags.append("-fmodules")
    program.forbidden_flags.add("-fvisibility=hidden")
    system_header = scenario.rng.choice(("<initializer_list>", "<new>", "<version>"))
    header = scenario.add_file("@unit.h", "\n".join((
        "typedef unsigned u32;",
        f"inline u32 @from_header(u32 a) {{ return {scenario.make_arithmetic('a')}; }}")))
    program.header_units += [system_header, header]
    interface = scenario.add_file("@interface.cc", "\n".join((
        "export module @module;", "using u32 = unsigned;",
        f"u32 compute_internal(u32 a) {{ return {scenario.make_arithmetic('a')}; }}",
        format_block("export", [
            "inline u32 compute_inline(u32 a) { return compute_internal(a) + 1; }",
            f"u32 compute_exported(u32 a) {{ return {scenario.make_arithmetic('a')}; }}",
            "template <class T> T repeat_step(T (*step)(T), T a) "
            "{ for (int n = 0; n < 4; n++) a = step(a); return a; }",
            "struct shape { virtual u32 measure(u32 a) const { return a + 1; } };"]),
        "struct square : shape { u32 measure(u32 a) const override { return a * a; } };",
        "export const shape *get_shape(u32 k) {",
        "  static const shape base;", "  static const square derived;",
        "  return k % 8 ? &derived : &base;", "}",
        "export u32 (*get_internal())(u32) { return compute_internal; }")))
    targets = scenario.shuffle_items(
        ["compute_inline", "compute_exported", "get_internal()", "@from_header"])
    importer = scenario.add_file("@importer.cc", "\n".join((
        # Textual includes on both sides of the imports, whose macros must agree with theirs.
        "#include <cstddef>", f"import {system_header};", f'import "{header}";', "import @module;",
        "#include <climits>",
        format_block("u32 @run_imported(u32 k, u32 a)", [
            f"u32 (*const table[])(u32) = {{{', '.join(targets)}}};",
            "a = repeat_step(compute_inline, a) + repeat_step(@from_header, a);",
            "return get_shape(a)->measure(table[k](a));"]))))
    program.module_units += [interface, importer]
    scenario.add_declaration("u32 @run_imported(u32 k, u32 a);")
    scenario.define_hot_loop(0, [f"record(@run_imported({scenario.make_index(4)}, x));"])
