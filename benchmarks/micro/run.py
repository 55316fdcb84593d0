#!/usr/bin/env python3
"""Time the small programs that each isolate one transform, beside stock PGO, and print the cost of
each kind of branch on this machine."""

from __future__ import annotations

import random
import shlex
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

MICRO_ROOT = Path(__file__).resolve().parent
sys.path.insert(0, str(MICRO_ROOT.parent))

from harness import timing  # noqa: E402
from harness.callheat import find_callheat  # noqa: E402
from harness.system import run_command  # noqa: E402

ROUNDS = 9


@dataclass(frozen=True)
class Workload:
    directory: str
    train: Sequence[str]
    test: Sequence[str]
    heap: bool = False  # Then the stock build is linked with mimalloc.


WORKLOADS = {
    "two virtual calls, classes in turn": Workload("virtual", ["500", "4"], ["50000", "4"]),
    "two virtual calls, classes shuffled": Workload("virtual", ["500", "1024"], ["50000", "1024"]),
    "shared loop, a dozen callers": Workload("callers", ["100"], ["15000"]),
    "hot list among cold nodes": Workload("heap", ["40"], ["300"], heap=True),
}


def build_workload(workload: Workload, directory: Path, mode: str, callheat: bool) -> Path:
    sources = sorted((MICRO_ROOT / workload.directory).glob("*.c*"))
    compiler = "g++" if sources[0].suffix == ".cc" else "gcc"
    directory.mkdir()
    for stage in ("generate", "use"):
        if callheat:
            heap = ["--heap"] if workload.heap else []
            query = run_command([find_callheat(), "flags", stage, "--profile", directory, *heap])
            flags = shlex.split(query.stdout)
        else:
            flags = [f"-fprofile-{stage}", *(["-lmimalloc"] if workload.heap else [])]
        run_command([compiler, "-O2", mode, *sources, *flags, "-o", "program"], cwd=directory)
        if stage == "generate":
            run_command([directory / "program", *workload.train])
    return directory / "program"


def compare_with_stock(workload: Workload, mode: str) -> str:
    with tempfile.TemporaryDirectory() as temporary:
        programs = [
            build_workload(workload, Path(temporary, str(callheat)), mode, callheat)
            for callheat in (False, True)
        ]
        samples: list[list[float]] = [[], []]
        outputs = set()
        for _ in range(ROUNDS):
            for index in random.sample(range(2), 2):
                result = run_command([programs[index], *workload.test])
                samples[index].append(result.cpu_seconds)
                outputs.add(result.stdout)
    if len(outputs) != 1:
        sys.exit(f"{workload.directory}: the builds print different outputs: {outputs}")
    ratio, noise = timing.compute_ratio([(samples[1], samples[0])])
    return f"{ratio:.3f} ±{noise:.3f}"


def main() -> None:
    print("| Time against stock PGO | With LTO | Without |\n| --- | --: | --: |")
    for name, workload in WORKLOADS.items():
        ratios = [compare_with_stock(workload, mode) for mode in ("-flto", "-fno-lto")]
        print(f"| {name} | {' | '.join(ratios)} |")
    with tempfile.TemporaryDirectory() as temporary:
        binary = Path(temporary, "branches")
        run_command(["gcc", "-O2", MICRO_ROOT / "branches/main.c", "-o", binary])
        print(f"\nCycles per iteration\n\n{run_command([binary]).stdout}", end="")


if __name__ == "__main__":
    main()
