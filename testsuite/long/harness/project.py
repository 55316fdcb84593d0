"""The commands that build and run a generated program, with all of its modules."""

import dataclasses
import itertools
from dataclasses import dataclass
from pathlib import Path

from generator.program import ISOLATED, OVERRIDES, PRELOAD, PROGRAMS, Program
from harness.build import CC, CXX
from harness.random_flags import WARNING_FLAGS, BuildFlags

EXECUTABLE = "program"
OVERRIDING_EXECUTABLE = "program-overrides"
TRAINING_INPUT = 0
INPUTS = (TRAINING_INPUT, 1, 2)
STACK_BYTES = 1 << 20
REFERENCE_STACK_BYTES = 1 << 28  # -O0 has few tail calls, and large frames.
FREESTANDING_FLAGS = ("-ffreestanding", "-fno-stack-protector", "-fno-sanitize=all", "-fno-lto")


@dataclass(frozen=True)
class Run:
    executable: str
    has_preload: bool = False
    input: int = TRAINING_INPUT

    def __str__(self):
        return f"{self.executable}{'-preload' * self.has_preload}-{self.input}"

    def get_command(self, is_reference=False):
        # The parity of the file limit tells ifunc resolvers the input; see random-prelude.h.
        return ["prlimit", f"--stack={REFERENCE_STACK_BYTES if is_reference else STACK_BYTES}:",
                f"--nofile={256 + (self.input != TRAINING_INPUT)}:", "env", "LOCPATH=locales",
                *["LD_PRELOAD=./preload.so"] * self.has_preload, f"./{self.executable}",
                str(self.input)]


@dataclass(frozen=True)
class Project:
    """Has the interface of Sources. With `only_for`, it builds only what that Run needs."""
    program: Program
    flags: BuildFlags
    only_for: Run | None = None

    def make_reference(self):
        """The same modules and link options, without optimization."""
        common = [flag for flag in self.flags.common if flag.startswith(("-Wl,", "-fuse-ld"))]
        return Project(self.program, dataclasses.replace(
            self.flags, level="-O0", common=("-w", *common), last_unit=()))

    def add_flags(self, *flags):
        return dataclasses.replace(
            self, flags=dataclasses.replace(self.flags, common=(*self.flags.common, *flags)))

    def list_training_runs(self):
        executables = [EXECUTABLE, *[OVERRIDING_EXECUTABLE] * (OVERRIDES in self.program.units)]
        preloads = [False, *[True] * (PRELOAD in self.program.units)]
        return list(itertools.starmap(Run, itertools.product(executables, preloads)))

    def list_runs(self):
        runs = [dataclasses.replace(run, input=number)
                for run in self.list_training_runs() for number in INPUTS]
        return runs + [Run("freestanding")] * bool(self.program.freestanding_unit)

    def list_exporting_files(self):
        """The outputs whose exports other modules can use."""
        plugins = [f"{Path(name).stem}.so" for name in self.program.plugin_units]
        return plugins + ["library.so", EXECUTABLE] * self.program.has_library

    def get_commands(self, phase_flags=()):
        builder = _CommandBuilder(self, phase_flags)
        builder.add_shared_libraries()
        builder.add_executables()
        builder.add_freestanding_program()
        return builder.commands


class _CommandBuilder:
    def __init__(self, project, phase_flags):
        self.commands = []
        self._program = project.program
        self._flags = project.flags
        self._only_for = project.only_for
        self._phase_flags = phase_flags

    def _add_command(self, is_cxx, arguments, final_flags=(), is_profiled=True):
        flags = [*WARNING_FLAGS, *self._flags.common, *dict.fromkeys(self._program.required_flags)]
        self.commands.append([
            *(CXX if is_cxx else CC), self._flags.level,
            *(flag for flag in flags if is_cxx or flag != "-fmodules"), *arguments,
            *self._phase_flags * is_profiled, *final_flags])

    def _compile_file(self, name, flags, final_flags=(), is_profiled=True):
        """Adds the command, and returns the name of the object file."""
        object_name = f"{Path(name).stem}.o"
        self._add_command(name.endswith(".cc"), [*flags, "-c", name, "-o", object_name],
                          final_flags, is_profiled)
        return object_name

    def _compile_unit(self, unit, flags):
        is_overriding = unit in (OVERRIDES, PRELOAD)
        final_flags = ["-fno-lto"] if isinstance(unit, str) else []
        if unit == self._program.unit_count - 1:
            final_flags += self._flags.last_unit
        return self._compile_file(
            self._program.get_file_name(unit), [*flags, *["-DIS_OVERRIDING"] * is_overriding],
            final_flags, is_profiled=not is_overriding or self._flags.are_overrides_profiled)

    def add_shared_libraries(self):
        program = self._program
        if program.has_library:
            flags = ["-fPIC", *self._flags.library]
            objects = [self._compile_unit(unit, flags) for unit in range(1, program.unit_count)]
            self._add_command(program.cxx, [*flags, "-shared", "-o", "library.so", *objects])
        if PRELOAD in program.units and (not self._only_for or self._only_for.has_preload):
            object_name = self._compile_unit(PRELOAD, ["-fPIC"])
            self._add_command(program.cxx, ["-shared", "-o", "preload.so", object_name],
                              is_profiled=self._flags.are_overrides_profiled)
        for name in program.plugin_units:
            object_name = self._compile_file(name, ["-fPIC"])
            self._add_command(False, ["-fPIC", "-shared", "-o", f"{Path(name).stem}.so",
                                      object_name])

    def add_executables(self):
        program, flags = self._program, self._flags.executable
        for header in program.header_units:
            # A system's header units are usually compiled once, without a project's profile flags.
            is_system = header.startswith("<")
            self._add_command(True, [*flags, "-x", f"c++-{'system-' * is_system}header", "-c",
                                     header.strip("<>")], is_profiled=not is_system)
        units = [*range(1 if program.has_library else program.unit_count),
                 *[ISOLATED] * (ISOLATED in program.units)]
        objects = [self._compile_unit(unit, flags) for unit in units]
        objects += [self._compile_file(name, flags) for name in program.module_units]
        if program.freestanding_unit:
            objects.append(self._compile_file(program.freestanding_unit, flags, FREESTANDING_FLAGS))
        # The library must stay a dependency even if the overrides define all that is used of it.
        libraries = ["-rdynamic", "-Wl,--push-state,--no-as-needed", "./library.so",
                     "-Wl,--pop-state"] * program.has_library
        selected = self._only_for and self._only_for.executable
        if selected != OVERRIDING_EXECUTABLE:
            self._add_command(program.cxx, [*flags, "-o", EXECUTABLE, *objects, *libraries])
        if selected != EXECUTABLE and OVERRIDES in program.units:
            objects.append(self._compile_unit(OVERRIDES, flags))
            wraps = [f"-Wl,--wrap={symbol}" for symbol in program.wrapped_symbols]
            self._add_command(program.cxx, [*flags, "-o", OVERRIDING_EXECUTABLE, *objects, *wraps,
                                            *libraries])

    def add_freestanding_program(self):
        """Instrumented code needs a C library, so a training build links only the entry point."""
        if name := self._program.freestanding_unit:
            objects = [] if self._only_for else [f"{Path(name).stem}.o"]
            self._add_command(False, ["-nostdlib", "-static", "-no-pie", "-o", "freestanding",
                                      str(PROGRAMS / "freestanding-start.S"), *objects],
                              ["-fno-sanitize=all"])
