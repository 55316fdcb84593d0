#!/usr/bin/env python3
"""Derive a sampled profile, in LLVM's text format, from a trace of one run.

For machines without branch sampling. Callgrind counts every instruction and call, so the result
is what sampling would converge to, without its noise. The program must be built with -g.
"""

from __future__ import annotations

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

Location = tuple[int, int]  # Line offset and discriminator.
Stack = list[tuple[str, Location]]  # Outermost function first.

LINE_OFFSET_MASK = 0xFFFF


class TraceError(Exception):
    """A failure to report without a traceback."""


@dataclass
class Trace:
    """Counts by address in the binary. Calls into other objects are left out."""

    executions: Counter[int] = field(default_factory=Counter)
    calls: Counter[tuple[int, int]] = field(default_factory=Counter)
    entries: Counter[int] = field(default_factory=Counter)


@dataclass
class Instance:
    """One copy of a function, out of line or inlined."""

    head: int = 0
    lines: Counter[Location] = field(default_factory=Counter)
    targets: dict[Location, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    inlined: dict[tuple[Location, str], Instance] = field(
        default_factory=lambda: defaultdict(Instance)
    )

    def compute_total(self) -> int:
        inlined_totals = (copy.compute_total() for copy in self.inlined.values())
        return sum(self.lines.values()) + sum(inlined_totals)


def find_tool(*names: str) -> str:
    for name in names:
        if path := shutil.which(name):
            return path
    raise TraceError(f"{names[0]} is not installed")


def add_callgrind_output(trace: Trace, lines: Iterable[str], binary: Path) -> None:
    in_binary = callee_in_binary = False
    pending_call: tuple[int, int] | None = None
    for line in lines:
        if line.startswith("0x"):
            address, _, cost = line.partition(" ")
            if pending_call:
                # This line gives the caller's address; its cost is that of the whole call.
                count, target = pending_call
                if callee_in_binary:
                    trace.entries[target] += count
                    if in_binary:
                        trace.calls[int(address, 16), target] += count
                pending_call, callee_in_binary = None, in_binary
            elif in_binary and cost.strip():
                trace.executions[int(address, 16)] += int(cost)
            continue
        key, _, value = line.rstrip("\n").partition("=")
        if key == "ob":
            in_binary = callee_in_binary = value == str(binary)
        elif key == "cob":
            callee_in_binary = value == str(binary)
        elif key == "calls":
            calls, callee = value.split()[:2]
            pending_call = int(calls), int(callee, 16)


def record_trace(binary: Path, arguments: list[str]) -> Trace:
    trace = Trace()
    with tempfile.TemporaryDirectory() as output_directory:
        command = [
            find_tool("valgrind"),
            "--quiet",
            "--tool=callgrind",
            "--dump-instr=yes",
            "--dump-line=no",
            "--compress-pos=no",
            "--compress-strings=no",
            # Otherwise the instructions of a PLT stub are added to the call that enters it.
            "--skip-plt=no",
            f"--callgrind-out-file={output_directory}/%p",
        ]
        status = subprocess.run([*command, str(binary), *arguments], check=False).returncode
        if status != 0:
            raise TraceError(f"{binary} ended with status {status} under callgrind")
        for output in Path(output_directory).iterdir():
            with output.open(errors="surrogateescape") as lines:
                add_callgrind_output(trace, lines, binary)
    return trace


def symbolize_addresses(binary: Path, addresses: Iterable[int]) -> dict[int, Stack]:
    """Return the inline stack of each address that has line information."""
    tool = find_tool("llvm-symbolizer-22", "llvm-symbolizer")
    result = subprocess.run(
        [tool, "--output-style=JSON", "--no-demangle", "--inlines", f"--obj={binary}"],
        input="".join(f"{address:#x}\n" for address in sorted(addresses)),
        stdout=subprocess.PIPE,
        text=True,
        check=True,
        env={**os.environ, "DEBUGINFOD_URLS": ""},
    )
    stacks: dict[int, Stack] = {}
    for record in map(json.loads, result.stdout.splitlines()):
        frames = record.get("Symbol", [])
        if frames and all(frame["FunctionName"] and frame["Line"] for frame in frames):
            stacks[int(record["Address"], 16)] = [
                (
                    frame["FunctionName"],
                    (
                        (frame["Line"] - frame["StartLine"]) & LINE_OFFSET_MASK,
                        frame["Discriminator"],
                    ),
                )
                for frame in reversed(frames)
            ]
    return stacks


def build_profile(trace: Trace, stacks: dict[int, Stack]) -> dict[str, Instance]:
    functions: dict[str, Instance] = defaultdict(Instance)

    def get_location(address: int) -> tuple[Instance, Location]:
        (name, location), *inner_frames = stacks[address]
        instance = functions[name]
        for name, inner_location in inner_frames:
            instance, location = instance.inlined[location, name], inner_location
        return instance, location

    for address, count in trace.executions.items():
        if address in stacks:
            instance, location = get_location(address)
            instance.lines[location] = max(instance.lines[location], count)
    for address, count in trace.entries.items():
        if address in stacks:
            functions[stacks[address][0][0]].head += count
    for (address, target), count in trace.calls.items():
        if address in stacks and target in stacks:
            instance, location = get_location(address)
            calls = instance.targets[location]
            calls[stacks[target][0][0]] += count
    return functions


def format_location(location: Location) -> str:
    offset, discriminator = location
    return f"{offset}.{discriminator}" if discriminator else str(offset)


def format_body(instance: Instance, indent: str) -> Iterator[str]:
    for location, count in sorted(instance.lines.items()):
        calls = sorted(instance.targets[location].items(), key=lambda call: (-call[1], call[0]))
        targets = "".join(f" {name}:{call_count}" for name, call_count in calls)
        yield f"{indent}{format_location(location)}: {count}{targets}\n"
    for location, name in sorted(instance.inlined):
        callee = instance.inlined[location, name]
        yield f"{indent}{format_location(location)}: {name}:{callee.compute_total()}\n"
        yield from format_body(callee, indent + " ")


def format_profile(functions: dict[str, Instance]) -> Iterator[str]:
    for name in sorted(functions):
        yield f"{name}:{functions[name].compute_total()}:{functions[name].head}\n"
        yield from format_body(functions[name], " ")


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, usage="%(prog)s BINARY -o OUT [-- ARGS...]"
    )
    parser.add_argument("binary", type=Path, metavar="BINARY", help="a program built with -g")
    parser.add_argument(
        "-o", "--output", type=Path, metavar="OUT", required=True, help="the profile to write"
    )
    arguments = sys.argv[1:]
    split = arguments.index("--") if "--" in arguments else len(arguments)
    options = parser.parse_args(arguments[:split])
    try:
        binary = options.binary.resolve(strict=True)
        trace = record_trace(binary, arguments[split + 1:])
        stacks = symbolize_addresses(binary, {*trace.executions, *trace.entries})
        functions = build_profile(trace, stacks)
        if not functions:
            raise TraceError(f"{binary} has no line information; build it with -g")
        options.output.write_text("".join(format_profile(functions)), encoding="utf-8")
    except (TraceError, OSError, subprocess.CalledProcessError) as error:
        print(f"{parser.prog}: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
