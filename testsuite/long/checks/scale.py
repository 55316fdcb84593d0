"""Check that the plugin's time and memory grow at most 12 times from N functions to 10N.

Each function has an indirect call site and a heap context. The figures are the CPU time and peak
memory of the training run and of `callheat flags use`; the CPU time and collected memory of the
plugin's passes, summed over the build; and the peak memory of the largest compiler process.
A figure too small to measure is raised to a floor before the two are compared.
"""

import dataclasses
import functools
import math
import re

from generator.large import generate_large
from generator.program import PROGRAMS
from harness.build import CC, Cycle, Sources
from harness.case import Failure, WrongResult, require
from harness.runner import Runner, make_integer_parser, select_configs

MAX_GROWTH = 12
STEP_TIMEOUT_SECONDS = 7200
FLOORS = {"s": 0.05, "MB": 1.0}
TIMING = re.compile(r"callheat: passes took (\d+) microseconds and (\d+) collected bytes")


@dataclasses.dataclass(frozen=True)
class Figure:
    name: str
    unit: str
    value: float
    max_growth: float = MAX_GROWTH


def add_arguments(parser):
    parser.add_argument("--functions", type=make_integer_parser(1), default=10_000, metavar="N",
                        help="in the smaller program (default: 10000)")
    parser.add_argument("--unit-size", type=make_integer_parser(1), default=500, metavar="N",
                        help="functions in each unit (default: 500)")


def measure_cycle(case, config, options, trainings, functions):
    """Trains and rebuilds one program; returns its figures."""
    units = []
    for name, text in generate_large(functions, options.unit_size):
        case.write_file(f"{functions}/{name}", text)
        units += [f"{functions}/{name}"] * name.endswith(".c")
    sources = Sources(tuple(units))
    # A profile serves builds with and without LTO alike.
    training = Cycle(case, dataclasses.replace(config, lto=False), STEP_TIMEOUT_SECONDS)
    expected = training.profile / "expected"
    training_usage = training.profile / "usage"

    def train():
        training.build_for_training(sources)
        training_usage.unlink(missing_ok=True)
        output = case.run_step("training run", ["./measure", str(training_usage), "./program"],
                               STEP_TIMEOUT_SECONDS).stdout
        expected.write_text(output + "exit 0\n")

    training.train_once(trainings, functions, train)
    log = f"{functions}.usage"
    timed = dataclasses.replace(config, settings=(*config.settings, "timing=on"))
    messages = Cycle(case, timed, STEP_TIMEOUT_SECONDS).build_optimized(sources, ["./measure", log])
    case.check_output("optimized run", ["./program"], expected.read_text(), WrongResult)

    usage = [[float(word) for word in line.split()]
             for line in (case.directory / log).read_text().splitlines()]
    (tool_seconds, tool_kilobytes), *compilers = usage
    passes = TIMING.findall(messages)
    require(passes, "the plugin reported no timing")
    training_seconds, training_kilobytes = map(float, training_usage.read_text().split())
    return [
        Figure("training run, time", "s", training_seconds),
        Figure("training run, peak memory", "MB", training_kilobytes / 1024),
        Figure("flags use, time", "s", tool_seconds),
        Figure("flags use, peak memory", "MB", tool_kilobytes / 1024),
        Figure("plugin, time", "s", sum(int(time) for time, _ in passes) / 1e6),
        Figure("plugin, collected memory", "MB", sum(int(size) for _, size in passes) / 2**20),
        Figure("whole build, time", "s", sum(seconds for seconds, _ in compilers), math.inf),
        Figure("compiler, peak memory", "MB", max(kilobytes for _, kilobytes in compilers) / 1024),
    ]


def check_growth(options, config, trainings, case):
    require(not config.stock, "CALLHEAT is not set, so there is nothing to measure")
    case.run_step("building measure", [*CC, str(PROGRAMS / "measure.c"), "-o", "measure"])
    sizes = (options.functions, options.functions * 10)
    table, too_steep = [f"{sizes[0]} and {sizes[1]} functions"], []
    figures = [measure_cycle(case, config, options, trainings, size) for size in sizes]
    for small, large in zip(*figures):
        floor = FLOORS[small.unit]
        growth = max(large.value, floor) / max(small.value, floor)
        table.append(f"  {small.name:26}{small.value:9.2f}{large.value:10.2f} {small.unit:3}"
                     f"{growth:6.1f} times{' (from the floor)' * (small.value < floor)}")
        if growth > small.max_growth:
            too_steep.append(small.name)
    if too_steep:
        raise Failure("\n".join([*table, f"  too steep: {'; '.join(too_steep)}"]))
    return "\n".join(table)


def run(options):
    def list_cases(has_heap):
        trainings = {}
        return [(f"scale {config.name}",
                 functools.partial(check_growth, options, config, trainings))
                for config in select_configs(options, 0) if config.heap == has_heap]

    return Runner(options).run(2, list_cases).print_totals()
