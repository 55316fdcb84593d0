"""Check that a fault in training harms neither the program nor the earlier profile.

Each case trains once, causes its fault, checks the counts with `callheat show`, and then checks
that training and the optimized build still work. Needs CALLHEAT, and util-linux for `unshare`,
`setpriv` and `prlimit`.
"""

import functools
import json
import os
import shutil
import signal

from generator.program import PROGRAMS
from harness.build import TOOL, Cycle, Sources
from harness.case import Failure, Skip, WrongResult, require, find_first_error_line
from harness.runner import Runner, select_configs

SOURCES = Sources(("subject.c",))
OUTPUT, STATUS = "2000\n", 7
CALLS_PER_RUN = {"up": 3000, "down": 1000}
PROCESSES = 64
SHORT_PROCESSES = 10_000
SHORT_PROCESSES_TIMEOUT_SECONDS = 900
NOBODY = 65534


class Training:
    """The subject program, built and trained once."""

    def __init__(self, case, config):
        self.case = case
        self.cycle = Cycle(case, config)
        case.write_file("subject.c", (PROGRAMS / "faults-subject.c").read_text())
        self.cycle.build_for_training(SOURCES)
        self.runs = 0
        self.train()
        require(self.read_counts_files(), "training left no profile")

    def train(self):
        self.case.check_output("training run", ["./program"], f"{OUTPUT}exit {STATUS}\n")
        self.runs += 1
        self.require_exact_counts()

    def require_exact_counts(self):
        shown = self.case.run_step("show", [*TOOL, "show", "profile", "--json"]).stdout
        try:
            sites = [(site["count"], {each["name"]: each["count"] for each in site["targets"]})
                     for site in json.loads(shown)["calls"]]
        except (ValueError, KeyError, TypeError) as error:
            raise Failure(f"show: unreadable output: {error!r}") from None
        targets = {name: count * self.runs for name, count in CALLS_PER_RUN.items()}
        require(sites == [(sum(targets.values()), targets)],
                f"after {self.runs} whole runs, expected {targets}, got {sites}")

    def read_counts_files(self):
        return {path.name: path.read_bytes() for path in self.cycle.list_count_files()}

    def require_command(self, argv, purpose):
        """Skips the case unless a command that the fault relies on works here."""
        if not shutil.which(argv[0]):
            raise Skip(f"cannot {purpose}: {argv[0]} is not installed")
        result = self.case.run_command(argv)
        if result.returncode != 0:
            raise Skip(f"cannot {purpose}: {find_first_error_line(result.stderr)}")

    def run_without_storage(self, argv):
        """Runs the program so that it cannot store its counts, and requires a message."""
        before = self.read_counts_files()
        result = self.case.run_command(argv)
        require(self.read_counts_files() == before, "the earlier counts changed")
        require((result.stdout, result.returncode) == (OUTPUT, STATUS),
                f"the program printed {result.stdout!r} and ended with status {result.returncode}")
        require(result.stderr.startswith("callheat: cannot add this run"),
                f"expected a message from callheat, got {result.stderr[:200]!r}")


def run_on_full_disk(training):
    # The tmpfs is in a mount namespace of its own, so it is unmounted when the shell exits.
    shell = ["unshare", "--mount", *["--map-root-user"] * (os.geteuid() != 0), "sh", "-c"]
    mount = "mkdir -p disk && mount -t tmpfs -o size=4m tmpfs disk"
    training.require_command([*shell, mount], "mount a small tmpfs")
    # The copy of the counts file has holes, and a store to one would raise SIGBUS.
    training.run_without_storage([*shell, (
        f"{mount} && cp -a --sparse=always profile disk/ || exit; "
        'cat /dev/zero >disk/filler 2>/dev/null; CALLHEAT_PROFILE="$PWD/disk/profile" ./program')])


def run_read_only(training):
    user = []
    if os.geteuid() == 0:  # Permissions do not apply to root.
        user = ["setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups"]
        training.require_command([*user, "test", "-x", str(training.case.directory / "program")],
                                 "reach the program as another user")
    training.case.run_step("chmod", ["chmod", "-R", "a+rX,a-w", "profile"])
    try:
        training.run_without_storage([*user, "./program"])
    finally:
        training.case.run_step("chmod", ["chmod", "-R", "u+w", "profile"])


def run_with_size_limit(training):
    limit = ["prlimit", "--fsize=4096"]
    training.require_command([*limit, "true"], "limit the size of files")
    training.run_without_storage([*limit, "env", "CALLHEAT_PROFILE=new", "./program"])


def run_killed(training):
    result = training.case.run_command(["./program", "kill"])
    require(result.returncode == -signal.SIGKILL, f"the run ended with {result.returncode}")
    training.runs += 1


def run_short_processes(training):
    sizes = [len(content) for content in training.read_counts_files().values()]
    loop = f"for n in $(seq {SHORT_PROCESSES}); do ./program >/dev/null; done; true"
    training.case.run_step("short processes", ["sh", "-c", loop], SHORT_PROCESSES_TIMEOUT_SECONDS)
    training.runs += SHORT_PROCESSES
    require([len(content) for content in training.read_counts_files().values()] == sizes,
            f"the profile grew in {SHORT_PROCESSES} sequential runs")


def run_concurrently(training):
    # Each process waits for a line from the pipe, so all exist before any starts.
    result = training.case.run_command(["sh", "-c", (
        f"rm -f gate; mkfifo gate; exec 3<>gate; for n in $(seq {PROCESSES}); do "
        '{ read -r _ <&3; ./program; echo "exit $?"; } >output.$n & done; '
        f"seq {PROCESSES} >&3; wait; cat output.*")])
    require(not result.stderr, f"a run complained: {find_first_error_line(result.stderr)}")
    require(result.stdout == f"{OUTPUT}exit {STATUS}\n" * PROCESSES,
            "a run's output or status changed")
    training.runs += PROCESSES


FAULTS = {"full-disk": run_on_full_disk, "read-only": run_read_only,
          "size-limit": run_with_size_limit, "killed": run_killed,
          "short-processes": run_short_processes, "concurrent": run_concurrently}


def add_arguments(parser):
    parser.add_argument("--only", action="append", choices=FAULTS, metavar="FAULT",
                        help=f"one of {', '.join(FAULTS)}")


def check_fault(fault, config, case):
    if config.stock:
        raise Skip("CALLHEAT is not set")
    training = Training(case, config)
    fault(training)
    training.require_exact_counts()
    training.train()
    training.cycle.build_optimized(SOURCES)
    case.check_output("optimized run", ["./program"], f"{OUTPUT}exit {STATUS}\n", WrongResult)


def run(options):
    names = options.only or list(FAULTS)

    def list_cases(position):
        name = names[position]
        return [(f"{name} {config.name}", functools.partial(check_fault, FAULTS[name], config))
                for config in select_configs(options, position)]

    return Runner(options).run(len(names), list_cases).print_totals()
