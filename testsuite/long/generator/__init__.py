"""Seeded C and C++ programs that are free of undefined and unspecified behaviour.

A program is a few independent scenarios spread over several units. Each scenario is a hot loop that
folds all it computes into `trace`, which main prints. In every scenario, arithmetic is unsigned;
floating-point values are small integers; no result depends on the order in which operands are
evaluated; and no address reaches the trace.

Any function of any scenario can also be interposed, wrapped, versioned or given a prologue that
constrains copying it (scenario.py, modifiers.py), so that these features interact.
"""

import random

from generator import (branches, callbacks, classes, computed_gotos, fields, heap, interposition,
                       linking, locales, modules, pointers, stack, strings, switches, unwinding)
from generator.program import Program
from generator.scenario import Scenario

C_SCENARIOS = {
    "pointers": pointers.write_pointer_calls,
    "callbacks": callbacks.write_shared_loop,
    "switch": switches.write_switch,
    "interpreter": switches.write_interpreter,
    "gotos": computed_gotos.write_threaded_interpreter,
    "branches": branches.write_short_branches,
    "strings": strings.write_string_calls,
    "setjmp": unwinding.write_setjmp,
    "heap": heap.write_allocations,
    "fields": fields.write_bit_fields,
    "tailcalls": stack.write_tail_calls,
    "recursion": stack.write_deep_recursion,
    "exports": interposition.write_exported_calls,
    "plugins": interposition.write_plugins,
    "sections": linking.write_collected_sections,
    "versions": linking.write_function_versions,
    "freestanding": linking.write_freestanding_unit,
    "locales": locales.write_locale_changes,
}
CXX_SCENARIOS = {
    "classes": classes.write_hierarchy,
    "exceptions": unwinding.write_exceptions,
    "padding": fields.write_tail_padding,
    "vtables": interposition.write_exported_classes,
    "templates": linking.write_wrapped_template,
    "modules": modules.write_modules,
}
SCENARIOS = C_SCENARIOS | CXX_SCENARIOS
# The scenarios with the most variants are drawn more often.
WEIGHTS = {"pointers": 3, "classes": 3, "exports": 3, "callbacks": 2, "gotos": 2, "exceptions": 2,
           "branches": 2, "strings": 2}
NEEDS_INTERPOSITION = {"exports", "vtables"}
AT_MOST_ONCE = {"freestanding", "modules"}


def choose_scenarios(rng, allowed):
    """Returns whether the program is in C++, and the names of its scenarios."""
    c_names = [name for name in allowed if name in C_SCENARIOS]
    cxx_names = [name for name in allowed if name in CXX_SCENARIOS]
    cxx = not c_names or rng.random() < 0.5
    pool = allowed if cxx else c_names
    names = []
    for candidates in (cxx_names if cxx and cxx_names else pool, pool, pool, pool):
        name, = rng.choices(candidates, [WEIGHTS.get(name, 1) for name in candidates])
        if name not in AT_MOST_ONCE or name not in names:
            names.append(name)
    return cxx, names


def generate_program(seed, allowed=None, is_edited=False):
    """Returns a Program. `allowed` restricts the scenarios."""
    rng = random.Random(f"program {seed}")
    cxx, names = choose_scenarios(rng, list(allowed or SCENARIOS))
    is_interposed = rng.random() < 0.15 or not NEEDS_INTERPOSITION.isdisjoint(names)
    program = Program(cxx, unit_count=rng.choice((2, 2, 3)),
                      has_library=rng.random() < 0.15 or is_interposed, is_interposed=is_interposed,
                      is_wrapped=rng.random() < 0.2, modifier_probability=rng.choice((0, 0.2, 0.5)))
    for index, name in enumerate(names):
        SCENARIOS[name](Scenario(program, f"{name}{index}", f"{seed} {index}", is_edited))
    return program
