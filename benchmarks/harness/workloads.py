"""A program's generated input, and the command lines that process it."""

from __future__ import annotations

import itertools
import runpy
import shlex
import shutil
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from .corpus import COMMANDS_FILE, PLAN_FILE
from .programs import CODE_SUFFIXES, MANIFEST, Program
from .system import (
    STAMP_FILE,
    SUITE_ROOT,
    CommandResult,
    get_cache_root,
    hash_files,
    hash_values,
    open_cache_entry,
    run_command,
)

POOR_TRAININGS = ("startup", "one-job", "foreign")
ANY_STATUS = range(256)  # Excludes termination by a signal, after which no profile is written.


@dataclass(frozen=True)
class Workload:
    """One process for each of `argument_lists`, run in `directory`."""

    directory: Path
    argument_lists: Sequence[Sequence[str]]
    env: Mapping[str, str]
    key: str  # Depends on the content of the input, not on the code that generated it.
    success_statuses: Container[int]

    def run_processes(
        self, prefix: Sequence[str | Path], env: Mapping[str, str] | None = None
    ) -> CommandResult:
        """Run `prefix` with each argument list. Returns the joined output and the total time."""
        environment = {**self.env, **(env or {})}
        results = [
            run_command([*prefix, *arguments], self.directory, environment, self.success_statuses)
            for arguments in self.argument_lists
        ]
        return CommandResult(
            "".join(result.stdout for result in results),
            "".join(result.stderr for result in results),
            sum(result.cpu_seconds for result in results),
        )


@cache
def get_workload(program: Program, kind: str) -> Workload:
    """The `train`, `test` or `small` workload, or one of POOR_TRAININGS."""
    directory = (_derive_input if kind in POOR_TRAININGS else _generate_input)(program, kind)
    argument_lists = [["."]]
    if not program.driver:
        lines = (directory / COMMANDS_FILE).read_text().splitlines()
        argument_lists = [shlex.split(line) for line in lines]
    variables = program.manifest.get("environment", {})
    env = dict(zip(variables, program.expand_paths(variables.values())))
    statuses = program.manifest.get("success_statuses", [0])
    is_foreign = kind == "foreign"
    key = hash_values(hash_files(_list_input_files(directory)), env)
    return Workload(directory, argument_lists, env, key, ANY_STATUS if is_foreign else statuses)


def _list_input_files(directory: Path) -> list[Path]:
    return sorted(path for path in directory.iterdir() if path.name != STAMP_FILE)


def _generate_input(program: Program, kind: str) -> Path:
    files = filter(Path.is_file, program.directory.rglob("*"))
    generators = [p for p in files if p.suffix not in CODE_SUFFIXES and p.name != MANIFEST]
    key = hash_files([*generators, SUITE_ROOT / "harness/corpus.py"])
    directory = get_cache_root() / "inputs" / program.directory.name / f"{kind}-{key}"
    with open_cache_entry(directory) as missing:
        if missing:
            runpy.run_path(str(program.directory / "generate.py"))["generate"](kind, directory)
    return directory


def _derive_input(program: Program, kind: str) -> Path:
    """The `train` input with no job, with its first job, or with another program's data."""
    train = _generate_input(program, "train")
    job_list = PLAN_FILE if program.driver else COMMANDS_FILE
    jobs = (train / job_list).read_text().splitlines()
    sources = {path.name: path for path in _list_input_files(train) if path.name != job_list}
    if kind == "startup":
        jobs = [] if program.driver else [shlex.join(program.get_list("startup_arguments"))]
    elif kind == "one-job":
        jobs = jobs[:1]
    else:
        donor = Program(SUITE_ROOT / "programs" / program.manifest.get("foreign_input", "lua"))
        donor_files = _list_input_files(_generate_input(donor, "train"))
        contents = itertools.cycle(path for path in donor_files if path.name != PLAN_FILE)
        sources = dict(zip(sources, contents))
    directory = train.with_name(f"{kind}-{hash_values(jobs, sources)}")
    with open_cache_entry(directory) as missing:
        if missing:
            for name, source in sources.items():
                shutil.copy(source, directory / name)
            (directory / job_list).write_text("".join(f"{job}\n" for job in jobs))
    return directory
