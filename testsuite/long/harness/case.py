"""A directory in which commands run, and the shell script that repeats them."""

import itertools
import os
import re
import shlex
import shutil
import signal
import subprocess
import threading
from pathlib import Path

BUILD_TIMEOUT_SECONDS = 600
RUN_TIMEOUT_SECONDS = 30

# Set on Ctrl-C, which reaches neither the workers nor their commands' sessions.
interrupted = threading.Event()


class Failure(Exception):
    """The case failed; the argument is the reason."""


class WrongResult(Failure):
    """The optimized program was built, and its output or exit status is wrong."""


class Skip(Exception):
    """The case cannot test callheat here; the argument is the reason."""


def require(condition, message):
    if not condition:
        raise Failure(message)


def find_first_error_line(text):
    """The line of a tool's messages that most likely names the error."""
    lines = text.strip().splitlines() or ["no message"]
    errors = [line for line in lines if re.search("[Ee]rror|undefined ref|multiple def", line)]
    return (errors or lines)[0][:200]


class Case:
    """Starts with an empty directory. Commands name files relative to it, so it can be moved."""

    def __init__(self, directory: Path):
        self.directory = directory
        self.verbs = set()  # Of the remarks that the optimized build made.
        self.script = []
        self._log = []
        shutil.rmtree(directory, ignore_errors=True)
        directory.mkdir()

    def write_file(self, name, text):
        path = self.directory / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)

    def append_to_script(self, line):
        """Adds a line to the script without running it."""
        self.script.append(line)

    def run_command(self, argv, timeout=RUN_TIMEOUT_SECONDS, script=None):
        """Runs a command to its end. `script` is its line in the script, if not the plain one."""
        if interrupted.is_set():
            raise KeyboardInterrupt
        self.append_to_script(script or shlex.join(argv))
        with subprocess.Popen(argv, cwd=self.directory, stdin=subprocess.DEVNULL,
                              stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True,
                              errors="replace", start_new_session=True) as process:
            try:
                out, err = process.communicate(timeout=timeout)
            except subprocess.TimeoutExpired:
                # The whole group, since a compiler driver leaves its children running.
                os.killpg(process.pid, signal.SIGKILL)
                out, err = process.communicate()
                err = f"error: timed out after {timeout}s\n{err}"
        self._log.append(f"+ {shlex.join(argv)}\n{out}{err}")
        return subprocess.CompletedProcess(argv, process.returncode, out, err)

    def run_step(self, step_name, argv, timeout=BUILD_TIMEOUT_SECONDS, script=None):
        """Runs a command that must succeed."""
        result = self.run_command(argv, timeout, f"{script or shlex.join(argv)} || exit")
        require(result.returncode == 0,
                f"{step_name}: status {result.returncode}: {find_first_error_line(result.stderr)}")
        return result

    def capture_output(self, argv, name):
        """Runs a program; returns its output and status as text, also saved as `name`."""
        result = self.run_command(argv, script=f'{{ {shlex.join(argv)}; echo "exit $?"; }} >{name}')
        status = result.returncode if result.returncode >= 0 else 128 - result.returncode
        text = f"{result.stdout}exit {status}\n"
        self.write_file(name, text)
        return text

    def check_output(self, step_name, argv, expected, kind=Failure):
        """Raises `kind` unless the output and status of `argv` equal `expected`."""
        actual = self.capture_output(argv, "actual")
        self.write_file("expected", expected)
        self.append_to_script(f"printf %s {shlex.quote(expected)} | diff - actual || exit")
        for expected_line, actual_line in itertools.zip_longest(expected.splitlines(),
                                                                actual.splitlines()):
            if expected_line != actual_line:
                raise kind(f"{step_name}: expected {expected_line!r}, got {actual_line!r} "
                           f"({actual.splitlines()[-1]})")

    def save_failure(self, destination: Path, reason):
        """Moves the directory to `destination`, with `log` and `repeat.sh` added."""
        comment = " ".join(reason.splitlines())
        self.write_file("log", "".join(self._log))
        self.write_file("repeat.sh", "\n".join(
            ["#!/bin/sh", f"# {comment}", 'cd "$(dirname "$0")" || exit', "set -x",
             *self.script, ""]))
        (self.directory / "repeat.sh").chmod(0o755)
        shutil.rmtree(destination, ignore_errors=True)
        self.directory.rename(destination)
