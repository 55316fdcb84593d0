#!/usr/bin/env python3
"""Measure how much of a profile still applies after a move, an edit, sampling and merging."""

from __future__ import annotations

import argparse
import json
import os
import re
import shutil
import sys
import tempfile
from functools import partial
from pathlib import Path

from harness.callheat import find_callheat
from harness.checkout import EDIT, Checkout, query_flags
from harness.programs import CODE_SUFFIXES, Program, load_programs, select_programs
from harness.stock import GCC_LTO
from harness.system import SUITE_ROOT, SuiteError, find_tool, run_command
from harness.timing import collect_samples, compute_ratio
from harness.toolchain import find_gcc_file
from harness.workloads import get_workload

EDITED_FUNCTION_COUNT = 5
ROUNDS = 15


def edit_sources(checkout: Checkout) -> None:
    """Inserts lines at the top of every file, and changes the driver's run_job."""
    for path in checkout.directory.rglob("*"):
        if path.suffix in CODE_SUFFIXES and path.is_file():
            text = "/* moved */\n\n\n" + path.read_text(errors="surrogateescape")
            text = re.sub(r"(void run_job\([^)]*\)\s*)\{", rf"\1{EDIT}", text)
            path.write_text(text, errors="surrogateescape")


def edit_hottest_functions(checkout: Checkout) -> list[str]:
    """Adds a branch at the top of each, and returns their names. System headers are skipped."""
    listing = run_command([find_callheat(), "show", checkout.profile, "--json"]).stdout
    functions = {(Path(row["file"]), row["line"]): row["function"]
                 for row in json.loads(listing)["functions"]
                 if Path(row["file"]).is_relative_to(checkout.directory)}
    hottest = list(functions)[:EDITED_FUNCTION_COUNT]
    for path, line in hottest:
        lines = path.read_text(errors="surrogateescape").split("\n")
        rest = "\n".join(lines[line - 1:]).replace("{", EDIT, 1)
        path.write_text("\n".join([*lines[:line - 1], rest]), errors="surrogateescape")
    return [functions[location].partition("(")[0] for location in hottest]


def find_gcov_tool() -> Path:
    """The gcov-tool of the GCC in use. The one on PATH can belong to another version."""
    directory = find_gcc_file("libgcc.a").parent  # PREFIX/lib/gcc/TARGET/VERSION
    stem = directory.parents[3] / "bin" / f"{directory.parent.name}-gcov-tool"
    return find_tool(f"{stem}-{directory.name}", str(stem), str(stem.with_name("gcov-tool")))


def measure_move_and_edit(program: Program, directory: Path) -> None:
    original = Checkout(program, directory / "original")
    copy = Checkout(program, directory / "nested/copy")
    original.build_program(query_flags("generate", "--profile", original.profile))
    original.run_workload("train")
    shutil.copytree(original.profile, copy.profile)
    unmoved = original.build_program(query_flags("use", "--profile", original.profile))
    moved = copy.build_program(query_flags("use", "--profile", copy.profile))
    edit_sources(copy)
    edited = copy.build_program(query_flags("use", "--profile", copy.profile))
    copy.check_test_output(original.run_workload("test"))
    print(f"{program.name}: {len(unmoved)} guards in the original directory; moved: "
          f"{'the same' if moved == unmoved else 'DIFFERENT'}; after the edit: "
          f"{edited.total() / unmoved.total():.1%} of the promoted executions")


def measure_hot_edits(program: Program, directory: Path) -> None:
    checkout = Checkout(program, directory / "original")
    checkout.build_program(query_flags("generate", "--profile", checkout.profile))
    checkout.run_workload("train")
    variables = {"CALLHEAT_PROFILE": str(directory / "discarded")}
    expected = get_workload(program, "test").run_processes([checkout.binary], variables).stdout
    binaries: list[Path] = []

    def build_pair() -> None:
        use_flags = query_flags("use", "--profile", checkout.profile)
        for flags in (GCC_LTO, GCC_LTO + use_flags):
            checkout.build_program(flags)
            checkout.check_test_output(expected)
            binaries.append(checkout.binary.rename(directory / f"program-{len(binaries)}"))

    build_pair()
    names = edit_hottest_functions(checkout)
    build_pair()

    def time_binary(binary: Path) -> float:
        return get_workload(program, "test").run_processes([binary]).cpu_seconds

    plain, trained, edited_plain, edited = collect_samples(
        [partial(time_binary, binary) for binary in binaries], ROUNDS, max(os.sched_getaffinity(0)))
    before, before_noise = compute_ratio([(trained, plain)])
    after, after_noise = compute_ratio([(edited, edited_plain)])
    print(f"{program.name}: edited {', '.join(names)}; of plain's time, {before:.3f} "
          f"±{before_noise:.3f} before and {after:.3f} ±{after_noise:.3f} after: "
          f"{(1 - after) / (1 - before):.0%} of the gain")


def measure_sampling(program: Program, directory: Path) -> None:
    checkout, samples = Checkout(program, directory / "original"), directory / "samples.txt"
    checkout.build_program(["-g"])
    expected = checkout.run_workload("test")
    tracer = [sys.executable, str(SUITE_ROOT / "trace_samples.py")]
    get_workload(program, "small").run_processes([*tracer, checkout.binary, "-o", samples, "--"])
    guards = checkout.build_program(["-g", *query_flags("use", "--samples", samples)])
    checkout.check_test_output(expected)
    print(f"{program.name}: {len(guards)} guards from samples take {guards.total():,} calls")


def measure_merging(program: Program, directory: Path) -> None:
    checkout = Checkout(program, directory / "original")
    stock, total = directory / "stock", directory / "total"
    callheat_flags = query_flags("generate", "--profile", checkout.profile)
    for flags in (callheat_flags, [f"-fprofile-generate={stock}"]):
        checkout.build_program(flags)
        checkout.run_workload("train")
    for count in (10, 1000):
        command = [find_callheat(), "merge", "-o", directory / "sum", *[checkout.profile] * count]
        result = run_command(["time", "-f", "%M", *map(str, command)])
        print(f"callheat merge of {count}: {result.cpu_seconds:.2f} s, "
              f"{int(result.stderr) / 1024:.1f} MiB")
    shutil.copytree(stock, total)
    step: list[str | Path] = [find_gcov_tool(), "merge", "-o", total, total, stock]
    seconds = sum(run_command(step).cpu_seconds for _ in range(999))
    print(f"gcov-tool merge of 1000: {seconds:.2f} s")


def main() -> None:
    checks = {"move": measure_move_and_edit, "edit": measure_hot_edits, "sample": measure_sampling,
              "merge": measure_merging}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("check", choices=checks)
    parser.add_argument("programs", nargs="+", metavar="PROGRAM")
    options = parser.parse_args()
    try:
        programs = load_programs([SUITE_ROOT / "programs"])
        for program in select_programs(programs, options.programs, ["static"]):
            with tempfile.TemporaryDirectory() as directory:
                checks[options.check](program, Path(directory))
    except SuiteError as error:
        sys.exit(f"travel.py: {error}")


if __name__ == "__main__":
    main()
