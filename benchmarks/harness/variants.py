"""The name of every variant, and the suffixes that a name can take."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial

from . import callheat, stock
from .builds import Build, Builder
from .stock import CLANG_LINK, CLANG_LTO, CLANG_MEMPROF, GCC_LTO
from .system import SuiteError
from .toolchain import find_gcc_file, get_clang, get_gcc
from .workloads import POOR_TRAININGS

BuildFunction = Callable[[Builder], Build]
Recipes = Mapping[str, BuildFunction | callheat.Recipe]

# Each suffix names a gcc variant and a callheat variant with these flags in both builds.
FLAGS_BY_SUFFIX: dict[str, list[str]] = {
    "": [],
    "-lto": GCC_LTO,
    "-lto-o3": [*GCC_LTO, "-O3"],
    "-lto-retpoline": [*GCC_LTO, "-mindirect-branch=thunk"],
    "-lto-nointerpose": [*GCC_LTO, "-fno-semantic-interposition"],
}
COMMON_RECIPES: Recipes = {
    "plain": lambda builder: stock.build_untrained(builder, "plain", get_gcc(), GCC_LTO),
    **{
        f"callheat{suffix}": callheat.Recipe(f"callheat{suffix}", flags)
        for suffix, flags in FLAGS_BY_SUFFIX.items()
    },
    "callheat-heap": callheat.Recipe("callheat-heap", GCC_LTO, heap=True),
}
OPTIMISED: Recipes = {
    **{
        f"gcc{suffix}": partial(stock.build_gcc, name=f"gcc{suffix}", flags=flags)
        for suffix, flags in FLAGS_BY_SUFFIX.items()
    },
    "gcc-lto-noicp": stock.build_gcc_without_icp,
    "clang-lto": stock.build_clang,
    "clang-lto-noicp": stock.build_clang_without_icp,
    "bolt": partial(stock.build_bolt, icp=False),
    "bolt-icp": partial(stock.build_bolt, icp=True),
    **COMMON_RECIPES,
}
INSTRUMENTED: Recipes = {
    "gcc-lto": partial(stock.build_gcc_instrumented, name="gcc-lto", flags=GCC_LTO),
    "clang-memprof": lambda builder: stock.build_untrained(
        builder, "clang-memprof", get_clang(), [*CLANG_LTO, *CLANG_MEMPROF], CLANG_LINK
    ),
    **COMMON_RECIPES,
}
DEFAULT_INSTRUMENTED = ["plain", "gcc-lto", "callheat-lto", "callheat-heap", "clang-memprof"]
ALLOCATORS = {
    "mimalloc": "libmimalloc.so",
    "jemalloc": "libjemalloc.so",
    "tcmalloc": "libtcmalloc_minimal.so",
}
SYNTAX = "RECIPE[:KEY=VALUE]...[::KEY=VALUE]...[@TRAINING][+ALLOCATOR]"


@dataclass(frozen=True)
class Variant:
    """A recipe, the workload that trains it, and the environment that its binary runs in."""

    name: str
    recipe: BuildFunction
    training_kind: str
    env: dict[str, str]


def parse_variant(name: str, instrumented: bool) -> Variant:
    """`instrumented` selects the recipe's training binary instead of its optimised one."""
    match = re.fullmatch(r"([^:@+]+)((?:::?[^:@+=]+=[^:@+]+)*)(?:@([^:@+]+))?(?:\+(.+))?", name)
    if not match:
        raise SuiteError(f"invalid variant {name}; expected {SYNTAX}")
    base, settings, training, allocator = match.groups()
    if training and training not in POOR_TRAININGS:
        raise SuiteError(f"unknown training {training}; choose from {', '.join(POOR_TRAININGS)}")
    if training and (instrumented or base == "plain"):
        raise SuiteError(f"{name}: @{training} applies only to a build that uses a profile")
    recipes = INSTRUMENTED if instrumented else OPTIMISED
    if base not in recipes:
        raise SuiteError(f"unknown variant {base}; choose from {', '.join(recipes)}")
    recipe = recipes[base]
    if isinstance(recipe, callheat.Recipe):
        recipe = replace(
            recipe,
            shared_settings=tuple(re.findall(r"::([^:]+)", settings)),
            use_settings=tuple(re.findall(r"(?<!:):([^:]+)", settings)),
        )
        if instrumented and recipe.use_settings:
            raise SuiteError(f"{name}: only ::KEY=VALUE applies to a training binary")
        recipe = recipe.build_instrumented if instrumented else recipe.build_optimised
    elif settings:
        raise SuiteError(f"{name}: only the callheat variants take options")
    if allocator and allocator not in ALLOCATORS:
        raise SuiteError(f"unknown allocator {allocator}; choose from {', '.join(ALLOCATORS)}")
    env = {"LD_PRELOAD": str(find_gcc_file(ALLOCATORS[allocator]))} if allocator else {}
    return Variant(name, recipe, training or "train", env)
