"""The options that all checks take, and running their cases in parallel within a budget."""

import argparse
import collections
import dataclasses
import os
import re
import resource
import shutil
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness.build import CONFIGS, TOOL
from harness.case import Case, Failure, Skip, WrongResult, interrupted


def make_integer_parser(minimum):
    def parse_integer(text):
        if int(text) < minimum:
            raise argparse.ArgumentTypeError(f"must be at least {minimum}")
        return int(text)
    return parse_integer


def _parse_config_choice(text):
    if text not in ("all", "rotate") and not set(text.split(",")) <= set(CONFIGS):
        raise argparse.ArgumentTypeError(f"choose all, rotate or from {', '.join(CONFIGS)}")
    return text


def add_common_arguments(parser, configs):
    group = parser.add_argument_group("options of every check")
    group.add_argument(
        "--configs", type=_parse_config_choice, default=configs, metavar="WHICH",
        help="`all` runs the 8 configurations on each case, `rotate` gives each case one in turn; "
             f"or a comma-separated list from {', '.join(CONFIGS)} (default: %(default)s)")
    group.add_argument("--set", action="append", default=[], metavar="KEY=VALUE",
                       help="pass a setting to both `callheat flags` commands")
    group.add_argument("--gc", action="store_true",
                       help="make GCC collect garbage at every opportunity (very slow)")
    group.add_argument("-j", "--jobs", type=make_integer_parser(1), default=1, metavar="N",
                       help="cases to run at once (default: 1)")
    group.add_argument("--budget", type=float, default=float("inf"), metavar="SECONDS",
                       help="start nothing new after this long, and say where to resume")
    group.add_argument("--start", type=make_integer_parser(0), default=0, metavar="N",
                       help="begin at this seed, or this index in the list (default: 0)")
    group.add_argument(
        "--work", type=Path, metavar="DIR",
        help="build and keep failures in a new directory under DIR (default: $TMPDIR)")
    group.add_argument("-v", "--verbose", action="store_true", help="list passing cases too")


def select_configs(options, number):
    """The configurations in which the case with this seed or index runs."""
    names = list(CONFIGS)
    if options.configs == "rotate":
        names = [names[number % len(names)]]
    elif options.configs != "all":
        names = options.configs.split(",")
    return [dataclasses.replace(CONFIGS[name], settings=tuple(options.set), gc=options.gc)
            for name in names]


def print_totals(passed, failed, skipped=0):
    """Prints the last line and returns the exit status."""
    if not passed and not failed:
        print("nothing ran")
    print(f"{passed} passed, {failed} failed" + (f", {skipped} skipped" if skipped else ""))
    return 0 if passed and not failed else 1


class Runner:
    def __init__(self, options, stop_at_wrong_result=False):
        self.counts = collections.Counter()
        self.wrong_results = 0
        self._options = options
        self._stop_at_wrong_result = stop_at_wrong_result
        self._stopped = False
        self._verbs = collections.Counter()
        self._transformed = 0
        self._lock = threading.Lock()

    def run(self, end, list_cases):
        """Runs the numbers from --start up to `end`.

        `list_cases(number)` gives pairs of a name and a function of a Case. The function returns
        nothing or a line of measurements to print, or raises Failure or Skip.
        """
        options = self._options
        if not TOOL:
            print("CALLHEAT is not set: checking GCC's own PGO")
        os.environ.pop("CALLHEAT_PROFILE", None)  # It would divert every case's counts.
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        if options.work:
            options.work.mkdir(parents=True, exist_ok=True)
        root = Path(tempfile.mkdtemp(prefix="callheat-long-", dir=options.work)).resolve()
        root.chmod(0o755)  # Some cases run their program as another user.
        numbers = iter(range(options.start, end))
        deadline = time.monotonic() + options.budget

        def run_worker(worker):
            while not self._stopped and time.monotonic() < deadline:
                with self._lock:
                    number = next(numbers, None)
                if number is None:
                    return
                for name, check in list_cases(number):
                    self._run_case(name, check, Case(root / "workers" / str(worker)), root)

        (root / "workers").mkdir()
        with ThreadPoolExecutor(options.jobs) as pool:
            try:
                list(pool.map(run_worker, range(options.jobs)))
            except BaseException:
                interrupted.set()
                raise
        shutil.rmtree(root / "workers" if self.counts["FAIL"] else root)
        self._print_summary(next(numbers, None))
        return self

    def print_totals(self):
        return print_totals(self.counts["PASS"], self.counts["FAIL"], self.counts["SKIP"])

    def _run_case(self, name, check, case, root):
        is_wrong_result = False
        try:
            verdict, detail = "PASS", check(case)
        except Skip as reason:
            verdict, detail = "SKIP", str(reason)
        except Failure as reason:
            saved_directory = root / re.sub(r"[^\w.+-]+", "_", name)
            case.save_failure(saved_directory, f"{name}: {reason}")
            verdict, detail = "FAIL", f"{reason}\n  repeat with {saved_directory}/repeat.sh"
            is_wrong_result = isinstance(reason, WrongResult)
        with self._lock:
            self.counts[verdict] += 1
            self.wrong_results += is_wrong_result
            self._stopped |= is_wrong_result and self._stop_at_wrong_result
            if verdict != "SKIP":
                self._verbs.update(case.verbs)
                self._transformed += bool(case.verbs)
            if detail or self._options.verbose:
                print(f"{verdict} {name}: {detail or ' '.join(sorted(case.verbs)) or 'ok'}",
                      flush=True)

    def _print_summary(self, first_not_run):
        if first_not_run is not None:
            print(f"stopped early; resume with --start {first_not_run}")
        if TOOL:
            verbs = ", ".join(f"{verb} {self._verbs[verb]}" for verb in sorted(self._verbs))
            print(f"transformed {self._transformed} cases: {verbs}")
        cases = self.counts.total()
        if cases:
            seconds = sum(os.times()[:4])
            print(f"{seconds:.1f}s of CPU, {seconds / cases:.2f}s a case")
