"""Copies of a build that differ only in where the code under test starts."""

from __future__ import annotations

import shutil
from pathlib import Path

from .builds import Build
from .programs import Module
from .system import SuiteError, lock_path, open_cache_entry, run_command
from .toolchain import Commands

# 19 cache lines and 16 bytes: successive offsets visit each 16-byte quarter of a line, and
# different parts of a page.
STRIDE_BYTES = 1232


def link_at_offset(build: Build, index: int) -> Path:
    """The build's executable, with the code of its first module moved by `index` strides."""
    if index == 0:
        return build.binary
    commands = build.commands
    if commands is None:
        raise SuiteError(f"--offsets cannot relink {build.binary}")
    module, *other_modules = commands.program.modules
    padding_bytes = index * STRIDE_BYTES
    directory = build.directory / f"offset-{padding_bytes}"
    with lock_path(build.directory), open_cache_entry(directory) as missing:
        if missing:
            (directory / "padding.s").write_text(_make_padding(commands, padding_bytes))
            build.run_step([*commands.tools.cc, "-w", "-c", "padding.s"], directory)
            inputs = ["padding.o", *_get_link_inputs(build, commands, module)]
            build.run_step(commands.make_link_command(module, inputs), directory)
            original, shifted = build.directory / module.file_name, directory / module.file_name
            if _list_functions(shifted) == _list_functions(original):
                raise SuiteError(f"{padding_bytes} bytes of padding did not move {shifted}'s code")
            for other in other_modules:
                shutil.copy(build.directory / other.file_name, directory)
    return directory / build.binary.name


def _make_padding(commands: Commands, size: int) -> str:
    # GNU ld starts .text with the unlikely code. lld starts it with the hottest functions, but
    # continues at the page offset where the read-only data ended.
    section = '.rodata.padding,"aR"' if commands.tools.is_clang else '.text.unlikely,"axR"'
    return f'.section {section}\n.skip {size}\n.section .note.GNU-stack,""\n'


def _get_link_inputs(build: Build, commands: Commands, module: Module) -> list[str]:
    """The linker arguments that relink `module` without generating code again."""
    objects = [str(build.directory / name) for name in module.units]
    if commands.tools.is_clang:
        return [*objects, build.get_thinlto_cache_flag(module)]
    partitions = map(str, build.get_lto_directory(module).iterdir())
    # Shorter names first, so that partition 10 follows partition 9.
    return sorted(partitions, key=lambda name: (len(name), name)) or objects


def _list_functions(path: Path) -> set[str]:
    """The address and name of each global function."""
    return {line for line in run_command(["nm", path]).stdout.splitlines() if " T " in line}
