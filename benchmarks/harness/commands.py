"""The runner's commands. Each measures prepared jobs, prints tables and returns a report."""

from __future__ import annotations

import dataclasses
import os
import re
import statistics
import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from . import counting, tables, timing
from .jobs import Job
from .programs import Program
from .system import SUITE_ROOT, SuiteError, run_command
from .toolchain import find_gcc_file, get_gcc

Jobs = Mapping[Program, Sequence[Job]]  # In the order of the variants.
Report = dict[str, Any]
Seconds = Mapping[Program, Sequence[Sequence[timing.Samples]]]  # By variant, then by offset.


@dataclasses.dataclass(frozen=True)
class Schedule:
    rounds: int
    cpu: int


def check_builds(jobs: Jobs, _: Schedule) -> Report:
    def check_job(job: Job) -> Report:
        job.run_workload()
        return {"binary": str(job.build.binary), "checksum": job.expected_checksum}

    results = _measure_jobs(jobs, check_job)
    for program, row in results.items():
        for entry in row:
            print(f"{program.name:16} {entry['variant']:18} {entry['checksum']}  {entry['binary']}")
    return _make_report(results)


def compare_instructions(jobs: Jobs, _: Schedule) -> Report:
    results = _measure_jobs(jobs, lambda job: {"instructions": counting.count_instructions(job)})
    tables.print_field("instructions, whole process", results, "instructions", ",")
    return _make_report(results)


def compare_counts(jobs: Jobs, _: Schedule) -> Report:
    results = _measure_jobs(jobs, lambda job: dataclasses.asdict(counting.count_events(job)))
    for field, title in {
        "instructions": "instructions, whole process",
        "own_instructions": "instructions, own code",
        "own_indirect_calls": "indirect calls, own code",
        "got_calls": "of those, calls through the GOT",
        "own_indirect_jumps": "indirect jumps, own code",
        "got_jumps": "of those, tail calls through the GOT",
        "own_conditional_branches": "conditional branches, own code",
        "plt_jumps": "jumps through the PLT, from own code",
        "library_indirect_branches": "indirect calls and jumps in the system's libraries",
    }.items():
        tables.print_field(title, results, field, ",")
    return _make_report(results)


def compare_sizes(jobs: Jobs, _: Schedule) -> Report:
    def measure_size(job: Job) -> Report:
        text_bytes = counting.count_text_bytes(job)
        return {"text_bytes": text_bytes, "build_seconds": job.build.read_cpu_seconds()}

    results = _measure_jobs(jobs, measure_size)
    tables.print_field("bytes of .text", results, "text_bytes", ",")
    tables.print_field("CPU seconds of the optimising build", results, "build_seconds", ".1f")
    return _make_report(results)


def compare_memory(jobs: Jobs, _: Schedule) -> Report:
    results = _measure_jobs(jobs, lambda job: {"peak_mib": job.measure_usage().peak_mib})
    tables.print_field("peak resident memory, MiB", results, "peak_mib", ".1f")
    return _make_report(results)


def compare_times(jobs: Jobs, schedule: Schedule) -> Report:
    seconds, loads = {}, []
    for program, row in jobs.items():
        print(f"timing {program.name}", file=sys.stderr)
        indices = range(len(row[0].binaries))
        runs = [partial(job.run_workload, offset_index=index) for job in row for index in indices]
        samples = iter(timing.collect_samples(runs, schedule.rounds, schedule.cpu))
        seconds[program] = [[next(samples) for _ in indices] for _ in row]
        loads.append(os.getloadavg()[0])
    return _report_times(jobs, seconds, loads)


def compare_loading(jobs: Jobs, schedule: Schedule) -> Report:
    """The time of dlopen, in a process that already has the system's libraries."""
    seconds = {}
    with tempfile.TemporaryDirectory() as directory:
        loader = Path(directory, "load-library")
        run_command([*get_gcc().cc, SUITE_ROOT / "harness/load-library.c", "-Wl,--no-as-needed",
                     "-lstdc++", "-lm", f"-Wl,-rpath,{find_gcc_file('libstdc++.so').parent}",
                     "-o", loader])

        def time_loading(job: Job) -> float:
            if len(job.module_paths) < 2:
                raise SuiteError(f"{job.program.name} has no shared library to load")
            return float(run_command([loader, job.module_paths[0]]).stdout)

        for program, row in jobs.items():
            runs = [partial(time_loading, job) for job in row]
            columns = timing.collect_samples(runs, schedule.rounds, schedule.cpu)
            seconds[program] = [[column] for column in columns]
    return _report_times(jobs, seconds, [os.getloadavg()[0]])


def audit_counts(jobs: Jobs, _: Schedule) -> Report:
    """For variants with `:audit-counts=on`. Of several processes, the worst is reported."""
    def audit_job(job: Job) -> Report:
        script = SUITE_ROOT.parent / "scripts/audit-counts"
        output = job.workload.run_processes([script, job.build.binary]).stdout
        return {"for_size": max(map(float, re.findall(r"for size: ([\d.]+)%", output)))}

    results = _measure_jobs(jobs, audit_job)
    for program, row in results.items():
        for entry in row:
            print(f"{program.name:16} {entry['variant']}: {entry['for_size']}% of the executed "
                  "statements are optimized for size")
    return _make_report(results)


def compare_training(jobs: Jobs, schedule: Schedule) -> Report:
    seconds, peaks, loads = {}, {}, []
    for program, row in jobs.items():
        print(f"timing {program.name}", file=sys.stderr)
        runs = [job.measure_usage for job in row]
        usages = timing.collect_samples(runs, schedule.rounds, schedule.cpu)
        seconds[program] = [[[usage.cpu_seconds for usage in column]] for column in usages]
        peaks[program] = [statistics.median(usage.peak_mib for usage in c) for c in usages]
        loads.append(os.getloadavg()[0])
    report = _report_times(jobs, seconds, loads)
    results = {program: report["programs"][program.name] for program in jobs}
    for program, entries in results.items():
        for entry, peak in zip(entries, peaks[program]):
            entry["peak_mib"] = peak
    tables.print_field("peak resident memory, MiB", results, "peak_mib", ".1f")
    return report


def _report_times(jobs: Jobs, seconds: Seconds, loads: Sequence[float]) -> Report:
    """Print and report each variant's time relative to the first's."""
    names = [job.variant.name for job in next(iter(jobs.values()))]

    def compare_variant(index: int, programs: Sequence[Program]) -> Report:
        pairs = [pair for p in programs for pair in zip(seconds[p][index], seconds[p][0])]
        ratio, noise = timing.compute_ratio(pairs)
        return {"variant": names[index], "ratio": ratio, "noise": noise}

    def summarise_variant(index: int, program: Program) -> Report:
        samples = seconds[program][index]
        mean = statistics.geometric_mean(map(timing.estimate_time, samples))
        return {**compare_variant(index, [program]), "seconds": mean, "samples": samples}

    def format_ratios(row: Sequence[Report]) -> list[str]:
        return [f"{entry['ratio']:.3f} ±{entry['noise']:.3f}" for entry in row[1:]]

    columns = range(len(names))
    results = {program: [summarise_variant(i, program) for i in columns] for program in jobs}
    means = {
        group: {
            label: [compare_variant(index, members) for index in columns]
            for label, members in subsets.items()
        }
        for group, subsets in tables.partition_programs(jobs).items()
    }
    by_offset = next(iter(seconds.values()))[0]
    offsets, rounds = len(by_offset), len(by_offset[0])
    tables.print_tables(
        f"CPU time relative to {names[0]} (lower quartile of {rounds} rounds"
        + (f" at each of {offsets} code offsets" if offsets > 1 else "")
        + f"; load average {min(loads):.1f} to {max(loads):.1f} on {os.cpu_count()} cores)",
        results,
        lambda p: [f"{results[p][0]['seconds']:.3g} s", *format_ratios(results[p])],
        lambda group, label: ["", *format_ratios(means[group][label])] if len(names) > 1 else [],
    )
    schedule = {"rounds": rounds, "offsets": offsets, "load": loads}
    return {**_make_report(results), "means": means, **schedule}


def _measure_jobs(jobs: Jobs, measure: Callable[[Job], Report]) -> tables.Results:
    return {
        program: [{"variant": job.variant.name, **measure(job)} for job in row]
        for program, row in jobs.items()
    }


def _make_report(results: tables.Results) -> Report:
    return {"programs": {program.name: row for program, row in results.items()}}


# The function behind each command, and the kind of workload that it runs.
COMMANDS: dict[str, tuple[Callable[[Jobs, Schedule], Report], str]] = {
    "build": (check_builds, "small"),
    "instructions": (compare_instructions, "small"),
    "count": (compare_counts, "small"),
    "size": (compare_sizes, "small"),
    "time": (compare_times, "test"),
    "memory": (compare_memory, "test"),
    "load": (compare_loading, "small"),
    "audit": (audit_counts, "train"),
    "training": (compare_training, "train"),
}
