"""A shared library's uses of its own exports, which other modules may redefine."""

from generator.program import OVERRIDES, PRELOAD
from generator.syntax import format_block

DLFCN = "#ifndef _GNU_SOURCE\n#define _GNU_SOURCE\n#endif\n#include <dlfcn.h>"


def _include_dlfcn(scenario):
    scenario.program.header.insert(0, DLFCN)


def _write_exported_data(scenario):
    """Defines variables in the library, and returns statements that use them on `a`."""
    variables = (
        ("u32 @variable", "{0}", "a += @variable++;"),
        ("__thread u32 @thread_variable", "{0}", "a ^= @thread_variable += 3;"),
        ("const u32 @constants[4]", "{{{0}, 2, {0} * 3, 5}}", "a += @constants[a >> 3 & 3];"),
    )
    # GCC itself folds an interposable scalar constant, unless it is weak and there is no LTO.
    if scenario.draw_boolean(0.1):
        variables += (("const u32 @weak_constant __attribute__((weak))", "{0}",
                       "a += @weak_constant;"),)
    for declarator, initializer, _ in variables:
        unit = scenario.choose_library_unit()
        scenario.add_declaration(f"extern {declarator};")
        declarator = "extern " * (scenario.cxx and "const" in declarator) + declarator
        scenario.add_definition(unit, f"{declarator} = {initializer.format(7)};")
        scenario.add_overrides(scenario.rng, unit, lambda marker: (
            f"{declarator} = {initializer.format(marker)};"))
    return [statement for _, _, statement in variables]


def _write_forwarding_function(scenario, name, body):
    """Defines an export whose overrides call the next definition, as a tracing shim does."""
    unit = scenario.choose_library_unit()
    _include_dlfcn(scenario)
    scenario.add_declaration(f"EXTERN_C u32 {name}(u32 a);")
    scenario.add_definition(unit, format_block(f"u32 {name}(u32 a)", body))
    scenario.add_overrides(scenario.rng, unit, lambda marker: format_block(f"u32 {name}(u32 a)", [
        "static @fn next;", f'if (!next) next = (@fn)dlsym(RTLD_NEXT, "{name}");',
        f"return next(a) + {marker};"]), probability=0.8)


def _write_optional_hook(scenario):
    """Returns a statement that calls a function which only the overriding modules define.

    Without them the call never runs, and the library loads only if the call is bound lazily.
    """
    scenario.program.forbidden_flags |= {"-fno-plt", "-Wl,-z,now"}
    scenario.program.required_flags.append("-Wl,--allow-shlib-undefined")
    scenario.add_declaration("extern u32 @has_hook;\nu32 @hook(u32 a);")
    scenario.add_definition(scenario.choose_library_unit(), "u32 @has_hook;")
    scenario.add_definition(scenario.rng.choice((OVERRIDES, PRELOAD)),
                            "u32 @has_hook = 1;\nu32 @hook(u32 a) { return a * 3; }")
    return "if (@has_hook) a = @hook(a);"


def write_exported_calls(scenario):
    rng = scenario.rng
    scenario.add_declaration("typedef u32 (*@fn)(u32);\nextern @fn @callback;")
    scenario.add_definition(scenario.choose_library_unit(), "@fn @callback;")
    data_statements = _write_exported_data(scenario)
    hook_statement = _write_optional_hook(scenario) if scenario.draw_boolean(0.2) else ""
    names = []
    for index in range(rng.randint(4, 8)):
        name = f"@function{index}"
        body = rng.sample(data_statements, rng.randint(0, 2))
        # Each function calls only earlier ones, so the call graph is acyclic.
        for callee in rng.sample(names, min(len(names), rng.randint(1, 2))):
            body.append(rng.choice((
                "a = {0}(a);", "a = {0}(a);", "if (a & 1) a += {0}(a >> 1);",
                "for (u32 n = a % 3; n; n--) a += {0}(n);", "if (a % 1021 == 0) a = {0}(a);",
                "a += @callback == {0};", "{{ @fn volatile f = {0}; a = f(a); }}",
            )).format(callee))
        body.append(f"return {scenario.make_arithmetic('a')};")
        if scenario.draw_boolean(0.2):
            _write_forwarding_function(scenario, name, body)
        else:
            scenario.define_function(f"u32 {name}(u32 a)", body,
                                     unit=scenario.choose_library_unit())
        names.append(name)
    scenario.define_table("@fn", "@table", names, scenario.choose_library_unit())
    scenario.add_declaration("u32 @enter_library(u32 k, u32 a);\n@fn @get_address(void);\n"
                             "extern u32 @initial_value;")
    address_taken = rng.choice(names)
    scenario.add_definition(scenario.choose_library_unit(), "\n".join((
        format_block("u32 @enter_library(u32 k, u32 a)", [
            hook_statement, "a = @callback(@table[k](a));", f"return {names[-1]}(a);"]),
        f"@fn @get_address(void) {{ return {address_taken}; }}",
        "u32 @initial_value;")))
    if scenario.draw_boolean(0.4):
        # It runs before the other modules' constructors, and before most of the library's.
        scenario.add_definition(scenario.choose_library_unit(), format_block(
            f"__attribute__((constructor{rng.choice(('', '(101)'))})) "
            "static void @initialize(void)", [f"@initial_value = {names[-1]}(5);"]))
    # An executable that is not position-independent makes its PLT entry the function's address.
    scenario.define_hot_loop(0, [
        f"record(@enter_library({scenario.make_index(len(names))}, x));",
        f"record({rng.choice(names)}(x));",
    ], before=[f"@callback = {address_taken};", "record(@get_address() == @callback);",
               "record(@initial_value);"], iterations=2000)


def write_exported_classes(scenario):
    rng = scenario.rng
    class_names = [f"@derived{index}" for index in range(rng.randint(2, 3))]
    scenario.add_declaration(format_block("struct @base", [
        "u32 tag = 3;", "virtual void emit_vtable();", "virtual u32 compute(u32 a);",
        "virtual u32 scale(u32 a);", "u32 combine(u32 a);"], ";"))
    unit = scenario.choose_library_unit()
    scenario.add_definition(unit, "void @base::emit_vtable() {}\n"
                                  "u32 @base::compute(u32 a) { return a + tag; }\n"
                                  "u32 @base::scale(u32 a) { return a * tag; }")
    scenario.add_definition(scenario.choose_library_unit(),
                            "u32 @base::combine(u32 a) { return scale(compute(a)); }")
    scenario.add_overrides(rng, unit, lambda marker: (
        f"u32 @base::scale(u32 a) {{ return a * {marker}; }}"))
    for name in class_names:
        unit = scenario.choose_library_unit()
        # A module that defines the key function emits the vtable. The overriding modules were
        # compiled against a version of the class that overrides one more method.
        scenario.add_declaration(
            format_block(f"struct {name} : @base", [
                "void emit_vtable() override;", "u32 compute(u32 a) override;",
                "#ifdef IS_OVERRIDING", "u32 scale(u32 a) override { return a - tag; }", "#endif"
            ], ";"))
        scenario.add_definition(unit, f"void {name}::emit_vtable() {{}}")
        scenario.add_definition(unit, format_block(
            f"u32 {name}::compute(u32 a)", [f"return {scenario.make_arithmetic('a')} + tag++;"]))
        scenario.add_overrides(rng, unit, lambda _: f"void {name}::emit_vtable() {{}}", 0.6)
        scenario.add_overrides(rng, unit, lambda marker: (
            f"u32 {name}::compute(u32 a) {{ return a ^ {marker}; }}"))
    scenario.add_declaration("@base *@make_object(u32 k);\nu32 @use_object(@base *p, u32 a);")
    scenario.add_definition(scenario.choose_library_unit(), format_block(
        "__attribute__((noipa)) @base *@make_object(u32 k)",
        [*(f"if (k == {index}) return new {name};"
           for index, name in enumerate(scenario.shuffle_items(class_names))),
         "return new @base;"]))
    scenario.add_definition(scenario.choose_library_unit(), format_block(
        "u32 @use_object(@base *p, u32 a)", [
            "for (u32 n = a & 3; n; n--) a = p->scale(a);",
            f"if (dynamic_cast<{class_names[0]} *>(p)) a++;", "return p->combine(p->compute(a));"]))
    scenario.define_hot_loop(scenario.choose_unit(), [
        "@base *p = objects[x >> 8 & 15];", "record(@use_object(p, x));", "record(p->scale(x));",
    ], before=["static @base *objects[16];", "for (@base *&p : objects)",
               f"  if (!p) p = @make_object({scenario.make_index(len(class_names) + 1)});"])


def _format_plugin(scenario):
    return "\n".join((
        "typedef unsigned u32;",
        "int toupper(int);\nvoid *malloc(__SIZE_TYPE__), free(void *);",
        f"u32 @counter = {scenario.rng.randrange(99)};\nstatic __thread u32 call_count;",
        f"u32 @first(u32 a) {{ return {scenario.make_arithmetic('a')} + @counter++; }}",
        f"u32 @second(u32 a) {{ return @first({scenario.make_arithmetic('a')}) + call_count++; }}",
        "u32 (*const @steps[])(u32) = {@first, @second};",
        format_block("u32 @run(u32 (*callback)(u32), u32 a)", [
            "u32 *volatile block = malloc(4 + a % 64);", "*block = toupper(a & 127);",
            "a = @steps[a % 16 == 0](a + *block);", "free(block);",
            "return callback(@second(a));"])))


def write_plugins(scenario):
    """Two libraries with the same exports, loaded in a way that depends on the input."""
    rng = scenario.rng
    _include_dlfcn(scenario)
    sources = [scenario.add_file(f"@plugin{index}.c", _format_plugin(scenario)) for index in (0, 1)]
    scenario.program.plugin_units += sources
    scenario.program.forbidden_flags.add("-fvisibility=hidden")
    loads = ['dlopen("./@plugin1.so", RTLD_LAZY)', 'dlopen("./@plugin1.so", RTLD_NOW)',
             'dlopen("./@plugin1.so", RTLD_LAZY | RTLD_DEEPBIND)',
             'dlmopen(LM_ID_NEWLM, "./@plugin1.so", RTLD_LAZY)']
    if scenario.program.is_interposed:
        loads.pop()  # The new namespace would load the library of LD_PRELOAD without the program.
    scenario.define_function("u32 @callback(u32 a)", [f"return {scenario.make_arithmetic('a')};"])
    body = []
    for _ in range(2):
        # The first plugin, loaded globally, interposes the second one's exports.
        body.append(format_block("", [
            f"void *global = input == {rng.randrange(3)} ? "
            'dlopen("./@plugin0.so", RTLD_LAZY | RTLD_GLOBAL) : 0;',
            f"void *handle = input ? {rng.choice(loads)} : {rng.choice(loads)};",
            'u32 (*run)(u32 (*)(u32), u32) = (u32 (*)(u32 (*)(u32), u32))dlsym(handle, "@run");',
            "for (u32 i = 0; i < 3000; i++) record(run(@callback, next_random()));",
            "dlclose(handle);", "if (global) dlclose(global);"]))
    scenario.define_entry_point(scenario.choose_unit(), body)
