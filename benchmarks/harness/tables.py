"""Markdown tables, one per group, with a row for each program and a column for each variant."""

from __future__ import annotations

import statistics
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from .programs import GROUP_TITLES, Program

Results = Mapping[Program, Sequence[Mapping[str, Any]]]  # In the order of the variants.


def partition_programs(programs: Iterable[Program]) -> dict[str, dict[str, list[Program]]]:
    """The programs behind each mean, by group and label. Held-out ones have a separate mean."""
    groups: dict[str, dict[str, list[Program]]] = {}
    for program in sorted(programs, key=lambda program: program.held_out):
        label = "held-out geomean" if program.held_out else "geomean"
        groups.setdefault(program.group, {}).setdefault(label, []).append(program)
    return {group: groups[group] for group in GROUP_TITLES if group in groups}


def print_tables(
    title: str,
    results: Results,
    format_program: Callable[[Program], Sequence[str]],
    format_mean: Callable[[str, str], Sequence[str]],
) -> None:
    """`format_mean` takes a group and a label, and returns no cells to omit that row."""
    for group, subsets in partition_programs(results).items():
        rows = [["program", *(entry["variant"] for entry in next(iter(results.values())))]]
        for label, members in subsets.items():
            for program in members:
                name = program.directory.name + (" (held out)" if program.held_out else "")
                rows.append([name, *format_program(program)])
            if cells := format_mean(group, label):
                rows.append([label, *cells])
        print(f"{GROUP_TITLES[group].capitalize()}: {title}\n")
        _print_rows(rows)


def _print_rows(rows: Sequence[Sequence[str]]) -> None:
    widths = [max(3, *map(len, column)) for column in zip(*rows)]
    rule = ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])]
    for first, *rest in [rows[0], rule, *rows[1:]]:
        print(f"| {' | '.join([first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])])} |")
    print()


def print_field(title: str, results: Results, field: str, format_spec: str) -> None:
    """Print one field and its ratio to the first variant's, with the ratios' geometric mean."""

    def format_program(program: Program) -> list[str]:
        baseline, *others = (entry[field] for entry in results[program])
        return [format(baseline, format_spec)] + [
            format(value, format_spec) + (f" ({value / baseline:.3f})" if baseline else "")
            for value in others
        ]

    def format_mean(group: str, label: str) -> list[str]:
        members = partition_programs(results)[group][label]
        values = [[entry[field] for entry in results[program]] for program in members]
        if len(values[0]) == 1 or not all(map(all, values)):
            return []
        ratios = zip(*([value / row[0] for value in row] for row in values))
        return [f"{statistics.geometric_mean(column):.3f}" for column in ratios]

    print_tables(title, results, format_program, format_mean)
