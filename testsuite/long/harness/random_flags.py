"""Compiler and linker flags that users' builds have, drawn by seed."""

import random
from dataclasses import dataclass

# The generator does not avoid the warnings that these disable. All come from the front end.
WARNING_FLAGS = ("-Wall", "-Wextra", *(f"-Wno-{name}" for name in (
    "unused", "unused-parameter", "unused-but-set-parameter", "implicit-fallthrough", "switch",
    "sign-compare", "type-limits", "misleading-indentation", "dangling-else", "attributes",
    "clobbered", "overflow", "switch-outside-range", "missing-field-initializers",
    "maybe-musttail-local-addr", "packed-bitfield-compat", "missing-attributes", "empty-body",
    "int-in-bool-context", "bool-operation", "dangling-pointer")))
# Each is drawn independently, with its probability.
OPTIONAL_FLAGS = (
    (0.5, "-g"),
    (0.3, "-Werror"),
    (0.15, "-Wnull-dereference"),
    (0.25, "-fstack-protector-strong -fstack-clash-protection -Wl,-z,relro -Wl,-z,now"),
    (0.15, "-ffunction-sections -fdata-sections -Wl,--gc-sections"),
    (0.15, "-fno-plt"),
    (0.3, "-fuse-ld=gold"),
    (0.15, "-fexceptions"),
    (0.1, "-fnon-call-exceptions"),
    (0.1, "-fno-strict-aliasing -fwrapv"),
    (0.1, "-fprofile-update=atomic"),
    (0.1, "-fprofile-partial-training"),
    (0.05, "-fno-toplevel-reorder"),
    (0.05, "-fno-early-inlining"),
    (0.05, "-fno-inline"),
    (0.05, "-fipa-pta"),
    (0.05, "-fdevirtualize-at-ltrans"),
    (0.4, "-flto-partition=1to1"),  # Real programs have several partitions.
)
# One of each tuple is drawn.
LEVELS = ("-O2",) * 5 + ("-O3", "-O3", "-O1")
BRANCH_FLAGS = ("",) * 4 + ("-fcf-protection", "-mindirect-branch=thunk -fcf-protection=none")
EXECUTABLE_FLAGS = ("", "", "-fPIC", "-fno-pie -no-pie")
VISIBILITY_FLAGS = ("", "", "", "-fvisibility=hidden")
LIBRARY_FLAGS = ("", "", "-Wl,--version-script=versions.map", "-fvisibility-inlines-hidden")
# These bind a library's calls locally, so they are only for libraries that nothing interposes.
LOCAL_BINDING_FLAGS = ("", "", "-fno-semantic-interposition", "-Wl,-Bsymbolic-functions")
# One unit gets these after all other flags.
UNIT_FLAGS = ("",) * 12 + ("-Os", "-fno-lto", "-fno-builtin", "-fno-profile-use",
                           "-fno-profile-arcs -fno-profile-values")


@dataclass(frozen=True)
class BuildFlags:
    level: str = "-O2"
    common: tuple = ()
    executable: tuple = ()
    library: tuple = ()
    last_unit: tuple = ()
    are_overrides_profiled: bool = True


def draw_build_flags(program, seed):
    rng = random.Random(f"flags {seed}")

    def choose_flags(alternatives):
        return tuple(rng.choice([text for text in alternatives
                                 if program.forbidden_flags.isdisjoint(text.split())]).split())

    optional = [flag for probability, text in OPTIONAL_FLAGS if rng.random() < probability
                for flag in text.split() if flag not in program.forbidden_flags]
    visibility = () if program.has_library else choose_flags(VISIBILITY_FLAGS)
    local_binding = () if program.is_interposed else choose_flags(LOCAL_BINDING_FLAGS)
    library = [flag for flag in choose_flags(LIBRARY_FLAGS) if program.cxx or "inlines" not in flag]
    return BuildFlags(level=choose_flags(LEVELS)[0],
                      common=(*choose_flags(BRANCH_FLAGS), *optional, *visibility),
                      executable=choose_flags(EXECUTABLE_FLAGS), library=(*library, *local_binding),
                      last_unit=choose_flags(UNIT_FLAGS), are_overrides_profiled=rng.random() < 0.6)
