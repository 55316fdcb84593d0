"""Runs a built variant on a workload, and checks its output."""

from __future__ import annotations

import hashlib
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from . import offsets, stock
from .builds import Build, Builder
from .programs import Program
from .system import SuiteError, find_tool, open_cache_entry
from .variants import Variant
from .workloads import Workload, get_workload


@dataclass(frozen=True)
class ResourceUsage:
    cpu_seconds: float
    peak_mib: float


@dataclass(frozen=True)
class Job:
    """A built variant of a program, ready to run one workload."""

    program: Program
    variant: Variant
    build: Build
    binaries: Sequence[Path]  # One for each code offset.
    workload: Workload
    expected_checksum: str

    @property
    def module_paths(self) -> list[Path]:
        return [self.build.directory / module.file_name for module in self.program.modules]

    def run_workload(
        self,
        wrapper: Sequence[str | Path] = (),
        offset_index: int = 0,
        env: Mapping[str, str] | None = None,
    ) -> float:
        """Run once, check the output and return the CPU time."""
        binary = self.binaries[offset_index]
        result = self.workload.run_processes([*wrapper, binary], self.variant.env | dict(env or {}))
        checksum = compute_checksum(result.stdout)
        if checksum != self.expected_checksum:
            raise SuiteError(
                f"{binary} in {self.workload.directory}: the output has checksum {checksum},"
                f" expected {self.expected_checksum}"
            )
        return result.cpu_seconds

    def measure_usage(self) -> ResourceUsage:
        """Run once. Any profile that the binary writes starts empty and is discarded."""
        with tempfile.TemporaryDirectory() as directory:
            env = {
                "CALLHEAT_PROFILE": directory,
                "GCOV_PREFIX": directory,
                "MEMPROF_OPTIONS": f"log_path={directory}/memprof",
            }
            # A child's peak starts at its parent's, so the parent must be smaller than Python.
            peaks = Path(directory, "peak-kib")
            seconds = self.run_workload([find_tool("time"), "-f", "%M", "-a", "-o", peaks], env=env)
            return ResourceUsage(seconds, max(map(int, peaks.read_text().split())) / 1024)


def prepare_job(builder: Builder, variant: Variant, kind: str, offset_count: int) -> Job:
    build = variant.recipe(replace(builder, training_kind=variant.training_kind))
    binaries = [offsets.link_at_offset(build, index) for index in range(offset_count)]
    workload = get_workload(builder.program, kind)
    checksum = _get_expected_checksum(builder, workload)
    return Job(builder.program, variant, build, binaries, workload, checksum)


def compute_checksum(output: str) -> str:
    return hashlib.sha256(output.encode()).hexdigest()[:16]


def _get_expected_checksum(builder: Builder, workload: Workload) -> str:
    """The checksum of the output of gcc-lto, built without EXTRA_FLAGS."""
    reference = stock.build_gcc_lto(replace(builder, extra_flags=()))
    entry = reference.directory / f"expected-{workload.key}"
    with open_cache_entry(entry) as missing:
        if missing:
            output = workload.run_processes([reference.binary]).stdout
            if not output:
                raise SuiteError(f"{reference.binary} printed nothing in {workload.directory}")
            (entry / "checksum").write_text(compute_checksum(output))
    return (entry / "checksum").read_text()
