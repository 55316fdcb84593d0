"""Train, rebuild and run GCC's own tests.

They are the tree-prof directories, gcc.c-torture/execute, and those run tests of g++.dg and
g++.old-deja that involve exceptions, inheritance or virtual calls. They are unpacked into a
cache on first use, from the newest gcc-N-source package that is installed. A test that fails with
callheat is tried with GCC's own PGO, and skipped if it fails there too.
"""

import dataclasses
import fnmatch
import functools
import os
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from harness.build import Cycle, Sources
from harness.case import RUN_TIMEOUT_SECONDS, Case, Failure, Skip, WrongResult
from harness.directives import read_directives
from harness.runner import Runner, make_integer_parser, print_totals, select_configs

# More than is run, since tests include files from neighbouring directories.
UNPACKED = ("gcc.dg", "g++.dg", "g++.old-deja", "gcc.c-torture/execute", "c-c++-common")
# The tests in these run without a `dg-do run`.
ALWAYS_RUN = ("gcc.dg/tree-prof/*.c", "g++.dg/tree-prof/*.C", "gcc.c-torture/execute/*.c",
              "gcc.c-torture/execute/ieee/*.c")
RUN_IF_RELEVANT = ("g++.dg/**/*.C", "g++.old-deja/**/*.C")
# These directories need flags or libraries that only their own drivers supply.
OWN_DRIVER = {"asan", "tsan", "ubsan", "hwasan", "gomp", "goacc", "goacc-gomp", "tm", "modules",
              "coroutines", "guality", "simulate-thread", "plugin", "gcov", "bprob", "vect"}
RELEVANT_SYNTAX = re.compile(
    r"\b(virtual|throw|catch|dynamic_cast)\b|\b(struct|class)\s+\w+\s*:[^:]")
DEPENDS_ON_INLINING = {"bcp-1.c", "crossmodule-indircall-1.c"}
BUILD_TIMEOUT_SECONDS = 120


def add_arguments(parser):
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "callheat"
    parser.add_argument("--tarball", type=Path, metavar="FILE",
                        default=os.environ.get("GCC_TARBALL") or max(
                            Path("/usr/src").glob("gcc-*/gcc-*.tar.*"), default=None),
                        help="GCC's sources (default: $GCC_TARBALL, else from the newest "
                             "gcc-N-source package)")
    parser.add_argument("--cache", type=Path, default=cache, metavar="DIR",
                        help="where to unpack the tests (default: %(default)s)")
    parser.add_argument("--only", action="append", metavar="PATTERN",
                        help="keep the tests whose path matches, as in '*/tree-prof/*'")
    parser.add_argument("--sample", type=make_integer_parser(1), metavar="N",
                        help="shuffle the tests and keep the first N; a larger sample starts "
                             "with a smaller one, so --start can extend it")
    parser.add_argument("--seed", type=int, default=0, help="of the shuffle (default: 0)")
    parser.add_argument("--list", action="store_true", help="print the chosen tests and stop")


def unpack_testsuite(tarball, cache):
    """Returns the testsuite directory, which appears only once it is complete."""
    suite = cache.resolve() / f"{tarball.name.partition('.tar')[0]}-testsuite"
    if not suite.is_dir():
        print(f"unpacking {tarball} into {suite}", file=sys.stderr)
        cache.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=cache) as temporary_directory:
            partial_suite = Path(temporary_directory) / "testsuite"
            partial_suite.mkdir()
            subprocess.run(["tar", "-xf", tarball, "-C", partial_suite, "--no-same-owner",
                            "--strip-components=3", "--wildcards",
                            *(f"*/gcc/testsuite/{name}" for name in UNPACKED)], check=True)
            partial_suite.rename(suite)
    return suite


def _read_source(path):
    return path.read_text(errors="replace")


def _is_relevant_run_test(path):
    text = _read_source(path)
    return ("dg-do run" in text and "dg-shouldfail" not in text and RELEVANT_SYNTAX.search(text)
            and ("dg-do", ["run"]) in read_directives(text))


def collect_tests(suite):
    """The tests' paths within the suite, sorted."""
    paths = {path for pattern in ALWAYS_RUN for path in suite.glob(pattern)}
    paths.update(
        path for pattern in RUN_IF_RELEVANT for path in suite.glob(pattern)
        if OWN_DRIVER.isdisjoint(path.relative_to(suite).parts) and _is_relevant_run_test(path))
    return sorted(str(path.relative_to(suite)) for path in paths)


def read_test_sources(path):
    text = _read_source(path)
    files, options, additional = [str(path)], [], []
    for name, words in read_directives(text):
        if name == "dg-options":
            options = words
        elif name == "dg-additional-options":
            additional += words
        elif name == "dg-additional-sources":
            files += [str(path.parent / word) for word in words]
    standard = re.search(r"target[ {]+(c\+\+2[0-9a])\b", text)
    # The tests predate C23 and C++20 as defaults, and the errors for implicit declarations and
    # conversions. A -std in a test's own options comes later, and takes precedence.
    default_standard = "gnu17" if path.suffix == ".c" else "gnu++17"
    flags = ["-w", "-fpermissive",
             f"-std={standard[1].replace('c', 'gnu') if standard else default_standard}"]
    # Dumps are only for the scans, which describe stock GCC and are not checked.
    flags += [flag for flag in options + additional
              if not flag.startswith(("-fdump-", "-fopt-info", "-save-temps"))]
    libraries = [flag for flag in flags if flag.startswith("-l")]
    return Sources(tuple(files), tuple(flags), ("-lm", *libraries))


def train_and_run(case, config, sources, trainings):
    def add_flag(flag):
        return dataclasses.replace(sources, flags=(*sources.flags, flag))

    # GCC's tree-prof driver defines these macros, and some tests read them.
    cycle = Cycle(case, config, timeout=BUILD_TIMEOUT_SECONDS * (10 if config.gc else 1))

    def run_training():
        cycle.build_for_training(add_flag("-D_PROFILE_GENERATE"))
        case.run_step("training run", ["./program"], RUN_TIMEOUT_SECONDS)

    cycle.train_once(trainings, None, run_training)
    cycle.build_optimized(add_flag("-D_PROFILE_USE"))
    try:
        case.run_step("optimized run", ["./program"], RUN_TIMEOUT_SECONDS)
    except Failure as reason:
        raise WrongResult(reason) from None


def check_test(path, config, trainings, case):
    if path.name in DEPENDS_ON_INLINING:
        raise Skip("uses __builtin_constant_p to assert that an indirect call is not inlined")
    sources = read_test_sources(path)
    try:
        train_and_run(case, config, sources, trainings)
    except Failure as reason:
        if config.stock:
            raise Skip(f"fails with stock PGO: {reason}") from None
        try:
            train_and_run(Case(case.directory / "stock"), dataclasses.replace(config, stock=True),
                          sources, {})
        except Failure as stock:
            raise Skip(f"fails with stock PGO too: {stock}") from None
        raise


def run(options):
    if not options.tarball or not options.tarball.is_file():
        print("GCC's sources are missing: run `scripts/install-packages long`, or give --tarball",
              file=sys.stderr)
        return print_totals(0, 0)
    try:
        suite = unpack_testsuite(options.tarball, options.cache)
    except (OSError, subprocess.CalledProcessError) as error:
        print(f"cannot unpack {options.tarball}: {error}", file=sys.stderr)
        return print_totals(0, 0)
    tests = [test for test in collect_tests(suite)
             if any(fnmatch.fnmatch(test, pattern) for pattern in options.only or ["*"])]
    if options.sample:
        random.Random(options.seed).shuffle(tests)
        del tests[options.sample:]
    if options.list:
        print(*tests, sep="\n")
        return 0

    def list_cases(index):
        test, trainings = tests[index], {}
        return [(f"{test} {config.name}",
                 functools.partial(check_test, suite / test, config, trainings))
                for config in select_configs(options, index)]

    return Runner(options).run(len(tests), list_cases).print_totals()
