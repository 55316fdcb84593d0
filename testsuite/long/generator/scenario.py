"""The interface through which a scenario adds declarations and definitions to a program."""

import random
import re

from generator.modifiers import draw_prologue
from generator.program import ISOLATED, OVERRIDES
from generator.syntax import format_block, make_arithmetic

EDIT_PROBABILITY = 0.3
OVERRIDE_PROBABILITY = 0.3
WRAP_PROBABILITY = 0.3
THREAD_PROBABILITY = 0.1
# Relative weights of a site's first few alternatives in training.
TRAINING_WEIGHTS = ((1,), (15, 1), (3, 1), (1, 1), (8, 7, 5), (10, 3, 2, 1), (1,) * 8)
ATTRIBUTES = ("hot", "cold", "noclone", "aligned(64)", "flatten", "used", 'section(".text.own")',
              "no_profile_instrument_function", "patchable_function_entry(2)", 'target("sse4.2")')


class Scenario:
    """In the text that a scenario adds, `@` stands for a prefix that no other scenario has.

    A program and its edited version agree in all that is drawn from `rng`, and sometimes differ in
    what is drawn from `make_editable_rng()`. So an editable choice must never decide a name, nor
    the number of draws from `rng`.
    """

    def __init__(self, program, name, seed, is_edited):
        self.program = program
        self.cxx = program.cxx
        self.rng = random.Random(f"scenario {seed}")
        self._edit_rng = random.Random(f"edits {seed}")
        self._name = name
        self._seed = seed
        self._is_edited = is_edited
        self._static_names = set()

    def draw_boolean(self, probability):
        return self.rng.random() < probability

    def make_editable_rng(self):
        differs = self._is_edited and self._edit_rng.random() < EDIT_PROBABILITY
        return random.Random(self.rng.getrandbits(32) + differs)

    def shuffle_items(self, items):
        """The items in an editable order."""
        return self.make_editable_rng().sample(items, len(items))

    def choose_unit(self):
        return self.rng.randrange(self.program.unit_count)

    def choose_library_unit(self):
        return self.rng.randrange(1, self.program.unit_count)

    def make_arithmetic(self, operand):
        return make_arithmetic(self.rng, operand)

    def make_index(self, count):
        """An expression below `count`, at most 16, that is skewed on the training input."""
        weights = self.rng.choice(TRAINING_WEIGHTS)[:count]
        values = self.rng.choices(self.rng.sample(range(count), len(weights)), weights, k=16)
        function = "choose_periodic_index" if self.draw_boolean(0.25) else "choose_random_index"
        return f"{function}(0x{''.join(f'{value:x}' for value in values)}ull, {count})"

    def expand_prefix(self, text):
        return text.replace("@", f"{self._name}_")

    def add_declaration(self, text):
        self.program.header.append(self.expand_prefix(text))

    def add_definition(self, unit, text):
        self.program.units.setdefault(unit, []).append(self.expand_prefix(text))

    def add_file(self, name, text):
        """Adds a file that does not include the shared header, and returns its expanded name."""
        name = self.expand_prefix(name)
        self.program.standalone_files[name] = self.expand_prefix(text) + "\n"
        return name

    def define_function(self, head, body, used_in=None, unit=None, is_frame_fixed=False):
        """Defines a function with a random linkage, unit, prologue and attributes.

        It can be static only if `used_in` names the one unit that refers to it, and is public if
        `unit` is given. Its body may refer only to what the header declares. With
        `is_frame_fixed`, it gets nothing that changes its stack frame or its tail calls.
        """
        kinds = ["public", "public", "noinline", "inline", "weak"]
        kind = self.rng.choice(kinds + ["static"] * 3 * (used_in is not None))
        if unit is None:
            unit = self.choose_unit()
        else:
            kind = "public"
        name = re.search(r"@\w+", head)[0]
        rng = random.Random(f"function {self._seed} {name}")
        # GCC may bind a recursive call locally, and may inline it.
        is_recursive = any(re.search(rf"{name}\b", line) for line in body)
        prologue, is_copyable = [], True
        if not is_frame_fixed and rng.random() < self.program.modifier_probability:
            prologue, is_copyable = draw_prologue(rng, name, kind != "inline" and not is_recursive)
        if kind == "inline":
            linkage = "inline" if self.cxx else "static inline"
            self.add_declaration(format_block(f"{linkage} {head}", prologue + body))
        elif kind == "static":
            self._static_names.update(re.findall(r"@\w+(?=\()", head))
            self.add_definition(used_in, format_block(f"static {head}", prologue + body))
        elif (self.program.is_wrapped and not is_recursive and not self.program.is_in_library(unit)
              and rng.random() < WRAP_PROBABILITY):
            self.add_declaration(f'{head} __asm__("{name}");')
            self.add_definition(ISOLATED, format_block(head, prologue + body))
            self.define_wrapper(name, head.replace(name, "{}", 1), ["record(29);", *body])
        else:
            self.add_declaration(f"{head};")
            has_variant = is_copyable and not is_frame_fixed and not is_recursive
            self._define_public_function(rng, kind, name, head, prologue + body, unit, has_variant)
            if not is_recursive:
                self.add_overrides(rng, unit, lambda marker: format_block(
                    head, [f"record({marker});", *body]))

    def _define_public_function(self, rng, kind, name, head, body, unit, has_variant):
        variant = "plain"
        if has_variant and kind == "public" and rng.random() < self.program.modifier_probability:
            # The dynamic linker cannot resolve a library's reference to an executable's ifunc.
            allows_ifunc = unit > 0 or not self.program.has_library
            variant = rng.choice(("attribute", "attribute", "alias",
                                  *("ifunc", "target_clones") * allows_ifunc))

        def format_implementation(suffix, lines):
            return format_block(f"EXTERN_C {head.replace(name, name + suffix, 1)}", lines)

        if variant == "alias":
            text = (f"{format_implementation('_target', body)}\n"
                    f'{head} __attribute__((alias("{name}_target")));')
        elif variant == "ifunc":
            text = "\n".join((
                '#pragma GCC visibility push(hidden)',
                format_implementation("_trained", body),
                format_implementation("_untrained", ["record(31);", *body]),
                '__attribute__((no_sanitize("address", "thread", "undefined")))',
                f"static __typeof__({name}) *{name}_resolve(void) __asm__(\"{name}_resolve\");",
                format_block(f"static __typeof__({name}) *{name}_resolve(void)",
                             [f"return is_untrained_input() ? {name}_untrained : {name}_trained;"]),
                '#pragma GCC visibility pop',
                f'{head} __attribute__((ifunc("{name}_resolve")));'))
        else:
            attribute = {"attribute": rng.choice(ATTRIBUTES),
                         "target_clones": 'target_clones("default", "avx2")'}.get(variant, kind)
            text = format_block(f"__attribute__(({attribute})) " * (attribute != "public") + head,
                                body)
        self.add_definition(unit, text)

    def define_wrapper(self, symbol, head_format, body):
        """Makes the second executable replace `symbol` with --wrap. `{}` is the head's name."""
        self.program.wrapped_symbols.append(self.expand_prefix(symbol))
        self.add_definition(OVERRIDES, format_block(
            f"EXTERN_C {head_format.format(f'__wrap_{symbol}')}", body))

    def add_overrides(self, rng, unit, format_override, probability=OVERRIDE_PROBABILITY):
        """May interpose a definition of `unit` with the text `format_override(marker)`.

        `marker` is a number that differs between the overriding units.
        """
        if (self.program.is_interposed and self.program.is_in_library(unit)
                and rng.random() < probability):
            for overriding_unit in self.program.choose_overriding_units(rng):
                marker = 37 if overriding_unit == OVERRIDES else 41
                self.add_definition(overriding_unit, format_override(marker))

    def define_table(self, element, name, entries, unit, public=True):
        """Defines an array, constant or not, in an editable order."""
        declarator = f"{element} {self.rng.choice(('', 'const '))}{name}[{len(entries)}]"
        entries = self.shuffle_items(entries)

        def format_table(rotation):
            index = rotation % len(entries)
            return f"{declarator} = {{{', '.join(entries[index:] + entries[:index])}}};"

        self.add_definition(unit, "static " * (not public) + format_table(0))
        if public:
            self.add_declaration(f"extern {declarator};")
            if self._static_names.isdisjoint(re.findall(r"@\w+", " ".join(entries))):
                self.add_overrides(random.Random(f"table {self._seed} {name}"), unit, format_table,
                                   probability=0.6)

    def define_entry_point(self, unit, body):
        """Defines the function that main calls, sometimes first in a thread that then ends."""
        self.add_declaration(f"void {self._name}(void);")
        self.add_definition(unit, format_block(f"void {self._name}(void)", body))
        if self.draw_boolean(THREAD_PROBABILITY):
            self.require_threads()
            self.program.run_statements.append(f"RUN({self._name}, run_in_thread({self._name}));")
        self.program.run_statements.append(f"RUN({self._name}, {self._name}());")

    def define_hot_loop(self, unit, body, before=(), after=(), iterations=None):
        """Defines the entry point as a loop. In `body`, `i` counts iterations and `x` is random."""
        iterations = iterations or self.rng.randrange(2000, 8000)
        loop = format_block(f"for (u32 i = 0; i < {iterations}; i++)",
                            ["u32 x = next_random();", *body])
        self.define_entry_point(unit, [*before, loop, *after])

    def require_threads(self):
        self.add_declaration("#include <pthread.h>")
        self.program.required_flags.append("-pthread")
