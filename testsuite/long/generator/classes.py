"""Virtual calls on a random class hierarchy."""

from generator.syntax import format_block
from generator.values import Signature

OBJECT_BYTES = 256


class _Hierarchy:
    """Every class that is instantiated has exactly one @root, and at most one @secondary."""

    def __init__(self, scenario, target_unit):
        self.scenario = scenario
        self.target_unit = target_unit
        # Which classes are in an anonymous namespace of `target_unit`.
        self.anonymous = scenario.rng.choice(("none", "none", "leaves", "all"))
        self.signatures = {
            name: Signature.draw_signature(scenario.make_editable_rng())
            for name in ("f", "g")
        }
        self.leaves = []
        self._write_roots()
        self._write_leaves()

    def _add_class_text(self, text, anonymous):
        if anonymous:
            self.scenario.add_definition(self.target_unit, f"namespace {{\n{text}\n}}")
        else:
            self.scenario.add_declaration(text)

    def _write_roots(self):
        scenario = self.scenario
        methods = [
            format_block(f"virtual {signature.format_head(name)}",
                         signature.format_body(scenario, "tag"))
            for name, signature in self.signatures.items()
        ]
        self._add_class_text("\n".join((
            format_block("struct @root", [
                "u32 tag = 1;",
                "virtual ~@root() { record(tag); }",
                *methods,
                f"{self.signatures['f'].format_head('plain')} {{",
                *self.signatures["f"].format_body(scenario, "~tag"),
                "}",
                "virtual @root *self() { return this; }",
                "virtual u32 id() const { return 0; }",
                "virtual @root *replace_object(@root *(*make)(u32, void *), u32 k, void *buffer) {",
                "  this->~@root();",
                "  return make(k, buffer);",
                "}",
            ], ";"),
            "struct @secondary { u64 pad = 7; virtual u32 h(u32 x) { return x + (u32)pad; } };",
            # Called by constructors, while the object's dynamic type is still a base.
            "__attribute__((noinline)) inline void @probe(const @root *p) { record(p->id()); }",
        )), self.anonymous == "all")

    def _write_class(self, name, bases, has_secondary, overrides_all=False, is_leaf=True,
                     final=False):
        scenario = self.scenario
        anonymous = self.anonymous == "all" or (self.anonymous == "leaves" and is_leaf)
        own = f"own_{name[1:]}"
        members = [f"u32 {own} = {scenario.rng.randrange(999)};",
                   f"u32 id() const override {{ return {own}; }}"]
        if scenario.draw_boolean(0.4):
            members.append(f"{name}() {{ tag += {own}; @probe(this); }}")
        out_of_line = []
        for method, signature in self.signatures.items():
            body = signature.format_body(scenario, f"tag++ + {own}",
                                         has_effect=scenario.draw_boolean(0.5))
            unit, inline = scenario.choose_unit(), anonymous or scenario.draw_boolean(0.5)
            if scenario.make_editable_rng().random() < 0.35 and not overrides_all:
                continue
            if inline:
                members.append(format_block(f"{signature.format_head(method)} override", body))
            else:
                members.append(f"{signature.format_head(method)} override;")
                out_of_line.append(
                    (unit, format_block(signature.format_head(f"{name}::{method}"), body)))
        if scenario.make_editable_rng().random() < 0.5 or overrides_all:
            members.append(f"{name} *self() override {{ record({own}); return this; }}")
        if has_secondary and scenario.make_editable_rng().random() < 0.7:
            members.append(f"u32 h(u32 x) override {{ return x * {own} + tag; }}")
        self._add_class_text(
            format_block(f"struct {name}{' final' * final} : {bases}", members, ";"), anonymous)
        for unit, text in out_of_line:
            scenario.add_definition(unit, text)

    def _write_leaves(self):
        scenario = self.scenario
        # The available base lists, and whether each includes a @secondary.
        base_lists = [("@root", False), ("@root", False), ("@secondary, @root", True),
                      ("@root, @secondary", True), ("virtual @root", False)]
        if scenario.draw_boolean(0.35):
            self._write_class("@left", "virtual @root", False, is_leaf=False)
            self._write_class("@right", "@secondary, virtual @root", True, is_leaf=False)
            self._write_class("@diamond", "@left, @right", True, overrides_all=True)
            self.leaves += ["@left", "@diamond"]
            base_lists += [("@right", True), ("@diamond", True)]
        for index in range(scenario.rng.randint(2, 4) - len(self.leaves) // 2):
            name, final = f"@leaf{index}", scenario.draw_boolean(0.2)
            bases, has_secondary = scenario.rng.choice(base_lists)
            self._write_class(name, bases, has_secondary, final=final)
            self.leaves.append(name)
            base_lists += [(name, has_secondary)] * 2 * (not final)


def write_hierarchy(scenario):
    target_unit = scenario.choose_unit()
    scenario.add_declaration("#include <new>")
    hierarchy = _Hierarchy(scenario, target_unit)
    count = len(hierarchy.leaves)
    call_unit = target_unit if hierarchy.anonymous == "all" else scenario.choose_unit()
    if hierarchy.anonymous != "all":
        scenario.add_declaration("@root *@make(u32 k, void *buffer);")
    scenario.add_definition(target_unit, format_block("@root *@make(u32 k, void *buffer)", [
        *(f"static_assert(sizeof({leaf}) <= {OBJECT_BYTES});" for leaf in hierarchy.leaves),
        *(f"if (k == {index}) return new (buffer) {leaf};"
          for index, leaf in enumerate(scenario.shuffle_items(hierarchy.leaves))),
        "__builtin_trap();",
    ]))

    f, g = hierarchy.signatures.values()
    call_f = f.format_traced_call(f.format_call("p->f"))
    call_g = g.format_traced_call(g.format_call("p->g"))
    actions = (
        [call_g],
        [call_f, call_g],
        [f"for (u32 n = x & 3; n; n--) {call_g}"],
        ["record(p->self()->id());", "record(p->self() == p);"],
        ["if (@secondary *side = dynamic_cast<@secondary *>(p)) record(side->h(x));"],
        ["record(dynamic_cast<void *>(p) == buffers[slot]);"],
        [
            f"auto member = {scenario.make_index(2)} ? &@root::f : &@root::plain;",
            f.format_traced_call(f.format_call("(p->*member)"))
        ],
        [
            "p->~@root();",
            f"p = objects[slot] = @make({scenario.make_index(count)}, buffers[slot]);", call_f
        ],
        # The object changes type under a call, perhaps at the same address.
        [
            f"u32 kind = {scenario.make_index(count)};", call_g,
            "objects[slot] = p->replace_object(@make, kind, buffers[slot]);",
            "p = objects[slot] == p ? std::launder(p) : objects[slot];", call_g
        ],
    )
    body = ["u32 slot = x >> 8 & 15;", "@root *p = objects[slot];", call_f]
    for action in scenario.rng.sample(actions, scenario.rng.randint(2, 4)):
        body += action
    scenario.define_hot_loop(
        call_unit, body, before=[
            f"alignas(16) static unsigned char buffers[16][{OBJECT_BYTES}];",
            "@root *objects[16];",
            "for (u32 k = 0; k < 16; k++)",
            f"  objects[k] = @make({scenario.make_index(count)}, buffers[k]);",
        ], after=["for (@root *p : objects) p->~@root();"])
