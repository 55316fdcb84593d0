"""Compare seeded random C and C++ programs with their -O0 builds and with stock PGO.

Each program is trained on one input, in one of its link variants: with or without interposing
definitions in the executable, --wrap and LD_PRELOAD. Every variant is then compared with -O0 on
that input and two others, in a stack of 1 MiB. Warnings and exported symbols are compared with
stock PGO's. A case that fails is skipped if stock PGO fails it too.

A seed always gives the same program and compiler flags, and under `rotate` the same configuration
and mode.

modes:
  fresh      the profile as training left it
  scrambled  the profile after `$CALLHEAT_SCRAMBLE DIR SEED`
  stale      the profile of an edited program with the same names, but some other overriders,
             signatures, case labels and table orders
  gcov       a plain gcov profile, made without the plugin
  sampled    random samples, in which any function of a scenario is the target of any of its calls
"""

import dataclasses
import functools
import random
import re
import shlex

from compare.artifacts import collect_warnings, compare_exports, read_exported_symbols
from generator import SCENARIOS, generate_program
from generator.locales import LOCALE_NAME, format_locale_files
from generator.samples import generate_samples
from harness.build import CONFIGS, Cycle, read_command_variable
from harness.case import RUN_TIMEOUT_SECONDS, Case, Failure, Skip, WrongResult, require
from harness.project import EXECUTABLE, Project
from harness.random_flags import BuildFlags, draw_build_flags
from harness.runner import Runner, make_integer_parser, print_totals, select_configs

SCRAMBLE = read_command_variable("CALLHEAT_SCRAMBLE")
MODES = ("fresh", "scrambled", "stale", "gcov", "sampled")
ROTATION = ("fresh", "scrambled", "stale", "gcov", "fresh", "scrambled", "stale", "sampled")


def add_arguments(parser):
    parser.add_argument("--seeds", type=make_integer_parser(1), default=24, metavar="N",
                        help="run the seeds from --start up to N - 1 (default: 24)")
    parser.add_argument("--mode", choices=("rotate", "all", *MODES), default="rotate",
                        help="`rotate` gives each seed one mode in turn; it and `all` leave out "
                             "`scrambled` if CALLHEAT_SCRAMBLE is unset (default: rotate)")
    parser.add_argument("--scenario", action="append", choices=SCENARIOS, metavar="NAME",
                        help=f"build programs from these scenarios only: {', '.join(SCENARIOS)}")
    parser.add_argument("--flags", type=shlex.split, metavar="FLAGS",
                        help="build with -O2 and these, not with the flags that each seed draws")
    parser.add_argument("--expect-failure", action="store_true",
                        help="pass only if an optimized program gives a wrong result, and stop "
                             "at the first; a failed build does not count")


def select_modes(options, seed):
    if options.mode in MODES:
        return [options.mode]
    modes = [mode for mode in ROTATION if SCRAMBLE or mode != "scrambled"]
    if options.mode == "all":
        return list(dict.fromkeys(modes))
    # Shifted after each cycle through the configurations, so that each runs in every mode.
    return [modes[sum(divmod(seed, len(CONFIGS))) % len(modes)]]


def install_sources(case, directory, program):
    """Writes one version of the program. An edited version must compile under the same paths."""
    for name, text in program.render_files().items():
        case.write_file(f"{directory}/{name}", text)
        case.write_file(name, text)
    case.append_to_script(f"cp {directory}/* .")


def install_locale(case):
    for name, text in format_locale_files().items():
        case.write_file(name, text)
    (case.directory / "locales").mkdir(exist_ok=True)
    # Its status is 1, because the source defines only one category.
    result = case.run_command(["localedef", "--force", "--charmap=./locale.charmap",
                               "--inputfile=./locale.source", f"locales/{LOCALE_NAME}"])
    require((case.directory / "locales" / LOCALE_NAME / "LC_CTYPE").exists(),
            f"localedef wrote no LC_CTYPE: {result.stderr}")


def remove_comdat_symbols(symbols):
    """Whether a module emits an inline function or a template depends on what it inlined."""
    return {symbol for symbol in symbols if not re.match(r"_Z\S+ \w+ (WEAK|UNIQUE)", symbol)}


@dataclasses.dataclass
class Artifacts:
    """What one cycle's builds printed and exported."""
    warnings: set
    exports: dict  # Sets of symbols, by file name.


class SeededProgram:
    """One seed's program. Its cases share the results of a single -O0 build."""

    def __init__(self, seed, options):
        self.seed = seed
        self.scenarios = options.scenario
        self.program = generate_program(seed, self.scenarios)
        self.project = Project(self.program, draw_build_flags(self.program, seed)
                               if options.flags is None else BuildFlags(common=(*options.flags,)))
        self.training_run = random.Random(f"training {seed}").choice(
            self.project.list_training_runs())
        self.expected_outputs = None
        self.symbols = None
        self.trainings = {}

    def check_case(self, config, mode, case):
        if mode == "scrambled" and not SCRAMBLE:
            raise Skip("CALLHEAT_SCRAMBLE is not set")
        self._install_program(case)
        if not self.expected_outputs:
            self._run_reference(case)
        try:
            artifacts = self._run_cycle(case, config, mode)
        except Failure:
            if not config.stock:
                self._run_stock_cycle(case, config)
            raise
        if config.stock or not (artifacts.warnings or artifacts.exports):
            return None
        try:
            stock = self._run_stock_cycle(case, config)
        except Skip as reason:
            return f"warnings and exports not compared, because it {reason}"
        differences = [
            f"new warning {text}" for text in sorted(artifacts.warnings - stock.warnings)
        ]
        for name, symbols in artifacts.exports.items():
            differences += [f"{name}: {text}" for text in compare_exports(
                remove_comdat_symbols(symbols), remove_comdat_symbols(stock.exports[name]),
                is_training=False, has_heap=config.heap)]
        require(not differences, "; ".join(differences[:4]))
        return None

    def _install_program(self, case):
        install_sources(case, "original", self.program)
        if self.program.has_locale:
            install_locale(case)

    def _run_stock_cycle(self, case, config):
        """Returns stock PGO's artifacts, or raises Skip if it fails the case."""
        stock_case = Case(case.directory / "stock")
        self._install_program(stock_case)
        try:
            return self._run_cycle(stock_case, dataclasses.replace(config, stock=True, heap=False),
                                   "fresh", trainings={})
        except Failure as reason:
            raise Skip(f"fails with stock PGO: {reason}") from None

    def _run_cycle(self, case, config, mode, trainings=None):
        cycle = Cycle(case, config)
        messages = ""
        if mode == "sampled":
            cycle.use_samples(generate_samples(self.symbols, self.seed))
        else:
            messages = self._train_program(case, config, mode,
                                           self.trainings if trainings is None else trainings)
        # With a gcov profile, GCC itself warns about the units that training did not link.
        messages += cycle.build_optimized(
            self.project.add_flags(*["-Wno-missing-profile"] * (mode == "gcov")))
        for run, expected in self.expected_outputs.items():
            case.check_output(str(run), run.get_command(), expected, WrongResult)
        return Artifacts(collect_warnings(messages),
                         {name: read_exported_symbols(case.directory / name)
                          for name in self.project.list_exporting_files()})

    def _train_program(self, case, config, mode, trainings):
        """Returns the messages of the training build, if it built the unedited program."""
        is_stale = mode == "stale"
        project = dataclasses.replace(self.project, only_for=self.training_run)
        if is_stale:
            install_sources(case, "edited", generate_program(self.seed, self.scenarios, True))
            project = project.add_flags("-w")
        if mode == "gcov":
            config = dataclasses.replace(config, stock=True, heap=False)
        if config.stock:
            # Otherwise, a library's instrumented ifunc resolvers call __tls_get_addr before the
            # PLT is relocated, and crash.
            project = project.add_flags("-ftls-model=initial-exec")
        cycle = Cycle(case, config)
        messages = []

        def run_training():
            messages.append(cycle.build_for_training(project))
            command = self.training_run.get_command()
            if is_stale:
                case.run_step("training run", command, RUN_TIMEOUT_SECONDS)
            else:
                case.check_output("training run", command, self.expected_outputs[self.training_run])

        cycle.train_once(trainings, is_stale, run_training)
        install_sources(case, "original", self.program)
        if mode == "scrambled":
            case.run_step("scrambling", [*SCRAMBLE, "profile", str(self.seed)])
        return "".join(messages)

    def _run_reference(self, case):
        for command in self.project.make_reference().get_commands():
            case.run_step("-O0 build", command)
        outputs = {run: case.capture_output(run.get_command(is_reference=True), f"reference.{run}")
                   for run in self.project.list_runs()}
        for run, text in outputs.items():
            status = int(text.split()[-1])
            # The freestanding program's status is its result, which is at most 100.
            require(status <= 100 * (run.executable == "freestanding"),
                    f"{run} ends with status {status} at -O0")
        self.expected_outputs = outputs
        listing = case.run_step(
            "nm", ["nm", EXECUTABLE, *["library.so"] * self.program.has_library]).stdout
        self.symbols = list(dict.fromkeys(re.findall(r"(?m) [TtWVBDRui] (\w+)$", listing)))


def run(options):
    def list_cases(seed):
        program = SeededProgram(seed, options)
        return [(f"seed {seed} {config.name} {mode}",
                 functools.partial(program.check_case, config, mode))
                for config in select_configs(options, seed) for mode in select_modes(options, seed)]

    runner = Runner(options, stop_at_wrong_result=options.expect_failure)
    runner.run(options.seeds, list_cases)
    if not options.expect_failure:
        return runner.print_totals()
    print(f"expected a wrong result; found {runner.wrong_results} in {runner.counts.total()} cases")
    return print_totals(1, 0) if runner.wrong_results else print_totals(0, 1)
