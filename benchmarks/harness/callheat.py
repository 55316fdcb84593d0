"""The callheat recipe: one cached training, shared by any number of optimising builds."""

from __future__ import annotations

import os
import re
import shlex
import shutil
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .builds import Build, Builder
from .system import (
    SUITE_ROOT,
    find_tool,
    get_cache_root,
    hash_files,
    hash_values,
    lock_path,
    open_cache_entry,
    read_stamp,
    run_command,
    split_environment_variable,
)
from .toolchain import get_gcc

PROFILE = "profile"
# GCC names a unit's profile after the full path of its object file, so the instrumented build and
# every optimising build compile in this subdirectory of the former.
OBJECTS = "objects"


@dataclass(frozen=True)
class Recipe:
    name: str
    flags: Sequence[str]  # Compiler flags for both builds.
    heap: bool = False
    shared_settings: tuple[str, ...] = ()  # KEY=VALUE for both builds.
    use_settings: tuple[str, ...] = ()  # KEY=VALUE for the optimising build alone.

    def build_instrumented(self, builder: Builder) -> Build:
        """The training binary. Its own profile directory has no counts: see _run_training."""
        name = f"{self.name}-training"
        # With the tool's path in the key, runners with different tools do not evict each other.
        key = builder.make_commands(get_gcc(), self.flags).compute_key(), str(find_callheat())
        build = Build(builder.get_build_directory(name, key, self._get_options("generate")))
        stamp, cached = self._compute_training_stamp(), read_stamp(build.directory)
        if cached and cached != stamp and os.environ.get("CALLHEAT_REUSE_TRAINING") == "1":
            print(f"reusing an older {name} of {builder.program.name}", file=sys.stderr)
            stamp = cached
        with builder.open_build(build, stamp) as missing:
            if missing:
                (build.directory / PROFILE).mkdir()
                (build.directory / OBJECTS).mkdir()
                flags = self._query_flags("generate", build.directory / PROFILE)
                commands = builder.make_commands(get_gcc(), [*self.flags, *flags])
                builder.compile_modules(build, commands, build.directory / OBJECTS)
        return build

    def build_optimised(self, builder: Builder) -> Build:
        instrumented = self.build_instrumented(builder)
        with lock_path(instrumented.directory):
            profile = _run_training(builder, instrumented)
            flags = self._query_flags("use", profile)
            use = builder.make_commands(get_gcc(), [*self.flags, *flags])
            directory = builder.get_build_directory(self.name, str(profile), self.use_settings)
            build = Build(directory, use)
            stamp = hash_values(read_stamp(instrumented.directory), _hash_tool_and_flags(flags))
            with builder.open_build(build, stamp) as missing:
                if missing:
                    builder.compile_modules(build, use, instrumented.directory / OBJECTS)
        return build

    def _get_options(self, stage: str) -> list[str]:
        options = [*(["--heap"] if self.heap else []), *split_environment_variable("CALLHEAT_ARGS")]
        for setting in self.shared_settings + (self.use_settings if stage == "use" else ()):
            options += ["--set", setting]
        return options

    def _query_flags(self, stage: str, profile: Path) -> list[str]:
        options = self._get_options(stage)
        result = run_command([find_callheat(), "flags", stage, "--profile", profile, *options])
        return shlex.split(result.stdout)

    def _compute_training_stamp(self) -> str:
        """Changes with the tool, the plugin and the runtimes, but not with any profile."""
        empty_profile = get_cache_root() / "builds" / "no-profile"
        with lock_path(empty_profile):
            empty_profile.mkdir(exist_ok=True)
            return _hash_tool_and_flags(self._query_flags("generate", empty_profile))


def _run_training(builder: Builder, instrumented: Build) -> Path:
    """A copy of the instrumented build's profile directory, with the training workload's counts."""
    workload = builder.training_workload
    entry = instrumented.directory / f"trained-{workload.key}"
    with open_cache_entry(entry) as missing:
        if missing:
            shutil.copytree(instrumented.directory / PROFILE, entry / PROFILE)
            env = {"CALLHEAT_PROFILE": str(entry / PROFILE)}
            workload.run_processes([instrumented.binary], env)
    return entry / PROFILE


def find_callheat() -> Path:
    if configured := os.environ.get("CALLHEAT"):
        return find_tool(configured)
    return find_tool(str(SUITE_ROOT.parent / "build/bin/callheat"), "callheat")


def _hash_tool_and_flags(flags: list[str]) -> str:
    """Covers the files that `flags` name. A specs file holds a digest of every file it uses."""
    paths = [Path(part) for flag in flags for part in re.split("[=,]", flag)]
    return hash_values(flags, hash_files([find_callheat(), *filter(os.path.isfile, paths)]))
