"""The compilers, and the command lines that compile and link a program with them."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from .programs import CXX_SUFFIXES, Module, Program
from .system import SuiteError, find_tool, hash_values, run_command, split_environment_variable

# The compilers' defaults differ, and several of Debian's sources are not valid C23 or C++20.
C_STANDARD = "-std=gnu17"
CXX_STANDARD = "-std=gnu++17"


@dataclass(frozen=True)
class Toolchain:
    cc: tuple[str, ...]
    cxx: tuple[str, ...]
    is_clang: bool


def get_gcc() -> Toolchain:
    cc, cxx = split_environment_variable("CC", "gcc"), split_environment_variable("CXX", "g++")
    return Toolchain(tuple(cc), tuple(cxx), False)


def get_clang() -> Toolchain:
    """Clang with the libstdc++ headers, libraries and start files of get_gcc()."""
    installation = f"--gcc-install-dir={find_gcc_file('libgcc.a').parent}"
    cc, cxx = find_llvm_tool("clang"), find_llvm_tool("clang++")
    return Toolchain((str(cc), installation), (str(cxx), installation), True)


@dataclass(frozen=True)
class Commands:
    """One way to compile and link a program."""

    program: Program
    tools: Toolchain
    flags: tuple[str, ...]
    link_flags: tuple[str, ...]

    def make_compile_commands(self) -> list[list[str]]:
        """Object names are relative because GCC's profile ids hash them."""
        cc, cxx = (*self.tools.cc, C_STANDARD), (*self.tools.cxx, CXX_STANDARD)
        return [
            [*(cxx if source.suffix in CXX_SUFFIXES else cc), *module.compile_flags, *self.flags]
            + [*self.program.compile_flags, "-c", str(source), "-o", name]
            for module in self.program.modules
            for name, source in module.units.items()
        ]

    def make_link_command(self, module: Module, objects: Iterable[str]) -> list[str]:
        """The flags follow the objects, so that a library among them resolves their symbols."""
        flags = [*module.link_flags, *self.flags, *self.link_flags, *self.program.library_flags]
        if not self.program.is_cxx:
            return [*self.tools.cc, *objects, *flags, "-o", module.file_name]
        # GCC's libstdc++ can be newer than the one on the dynamic linker's search path.
        run_path = f"-Wl,-rpath,{find_gcc_file('libstdc++.so').parent}"
        return [*self.tools.cxx, *objects, *flags, run_path, "-o", module.file_name]

    def compute_key(self) -> str:
        """Changes with the command lines, the compilers and the sources, and with nothing else."""
        links = [self.make_link_command(module, module.units) for module in self.program.modules]
        versions = [query_version(self.tools.cc), query_version(self.tools.cxx)]
        return hash_values(self.make_compile_commands(), links, versions, self.program.version)


@cache
def query_version(command: tuple[str, ...]) -> str:
    return run_command([*command, "--version"]).stdout


@cache
def find_gcc_file(name: str) -> Path:
    """The real path of a library on GCC's search path."""
    path = Path(run_command([*get_gcc().cxx, f"-print-file-name={name}"]).stdout.strip())
    if not path.is_absolute():
        raise SuiteError(f"{name} is not installed")
    return path.resolve()


def find_llvm_tool(name: str) -> Path:
    return find_tool(f"{name}-{os.environ.get('LLVM_VERSION', '22')}", name)
