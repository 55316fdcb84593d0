"""The source text of a program, by module, and what its build must provide."""

import random
from dataclasses import dataclass, field
from pathlib import Path

PROGRAMS = Path(__file__).resolve().parent.parent / "programs"
PRELUDE = (PROGRAMS / "random-prelude.h").read_text()
DRIVER = (PROGRAMS / "random-driver.c").read_text()

# Units that are compiled without LTO, so that the linker alone resolves their symbols.
ISOLATED = "isolated"  # In both executables. It defines the functions that --wrap can replace.
OVERRIDES = "overrides"  # Only in the second executable: wrappers and interposing definitions.
PRELOAD = "preload"  # A shared library for LD_PRELOAD.


@dataclass
class Program:
    """Unit 0 is in the executable. With `has_library`, the other numbered units are not."""
    cxx: bool
    unit_count: int
    has_library: bool
    is_interposed: bool  # Whether OVERRIDES and PRELOAD redefine exports of the library.
    is_wrapped: bool
    modifier_probability: float
    header: list = field(default_factory=lambda: [PRELUDE])
    units: dict = field(default_factory=dict)  # Lists of definitions, by unit number or name.
    run_statements: list = field(default_factory=list)
    wrapped_symbols: list = field(default_factory=list)
    # Files that do not include the shared header, by name, and the roles of some of them.
    standalone_files: dict = field(default_factory=dict)
    header_units: list = field(default_factory=list)  # A name in angle brackets is a system header.
    module_units: list = field(default_factory=list)  # In dependency order.
    plugin_units: list = field(default_factory=list)
    freestanding_unit: str = ""
    has_locale: bool = False
    required_flags: list = field(default_factory=list)
    forbidden_flags: set = field(default_factory=set)

    def get_file_name(self, unit):
        return f"{unit if isinstance(unit, str) else f'unit{unit}'}.{'cc' if self.cxx else 'c'}"

    def is_in_library(self, unit):
        return self.has_library and isinstance(unit, int) and unit > 0

    def choose_overriding_units(self, rng: random.Random):
        """The units that redefine one export of the library."""
        return rng.choice(([OVERRIDES], [PRELOAD], [OVERRIDES, PRELOAD]))

    def render_files(self):
        """Returns the text of each file by name."""
        run_macro = f"#define RUN_SCENARIOS {' '.join(self.run_statements)}\n"
        files = {"shared.h": "\n".join([*self.header, run_macro]), **self.standalone_files,
                 "versions.map": (PROGRAMS / "versions.map").read_text()}
        for unit in dict.fromkeys([*range(self.unit_count), *self.units]):
            parts = ['#include "shared.h"', *self.units.get(unit, ()), *[DRIVER] * (unit == 0)]
            files[self.get_file_name(unit)] = "\n\n".join(parts) + "\n"
        return files
