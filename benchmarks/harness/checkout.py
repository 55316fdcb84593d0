"""A private copy of a program's sources, for measurements that move or edit them."""

from __future__ import annotations

import os
import re
import shlex
import shutil
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .callheat import find_callheat
from .programs import EXECUTABLE, Program
from .system import SuiteError, run_command
from .toolchain import Commands, get_gcc
from .workloads import get_workload

PROMOTION = re.compile(r"callheat: promoted call to (.*) by \w+ \((\d+) of")
# A statement that no optimization removes, to put at the top of a function.
EDIT = "{ static volatile int edited; if (edited) edited = edited + 1;"


class Checkout:
    def __init__(self, program: Program, directory: Path) -> None:
        self.program, self.directory = program, directory
        self.copies = {program.tree: directory / "tree", program.code_directory: directory / "code"}
        for original, copy in self.copies.items():
            shutil.copytree(original, copy, ignore_dangling_symlinks=True)
        self.binary, self.profile = directory / EXECUTABLE, directory / "profile"

    def run_compiler(self, command: Sequence[str]) -> str:
        """Run `command` on the copies of the files that it names, and return its remarks."""
        for original, copy in self.copies.items():
            command = [argument.replace(str(original), str(copy)) for argument in command]
        return run_command(command, cwd=self.directory).stderr

    def build_program(self, flags: Sequence[str]) -> Counter[str]:
        """Returns the execution count of each guard."""
        commands = Commands(self.program, get_gcc(), ("-O2", "-fopt-info", *flags), ())
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            remarks = "".join(pool.map(self.run_compiler, commands.make_compile_commands()))
        for module in self.program.modules:
            self.run_compiler(commands.make_link_command(module, module.units))
        guards: Counter[str] = Counter()
        for guard, count in PROMOTION.findall(remarks):
            guards[guard] += int(count)
        return guards

    def run_workload(self, kind: str) -> str:
        return get_workload(self.program, kind).run_processes([self.binary]).stdout

    def check_test_output(self, expected: str) -> None:
        if (output := self.run_workload("test")) != expected:
            raise SuiteError(f"{self.binary} printed {output!r}, expected {expected!r}")


def query_flags(*arguments: str | Path) -> list[str]:
    return shlex.split(run_command([find_callheat(), "flags", *arguments]).stdout)
