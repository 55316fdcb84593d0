"""Configurations, and the training and optimized builds of one program."""

import itertools
import os
import re
import shlex
import shutil
from dataclasses import dataclass, replace
from pathlib import Path

from harness.case import BUILD_TIMEOUT_SECONDS, require

REMARK = re.compile(r"optimized: callheat: (\w+)")  # Captures the transform's verb.
FORCED_COLLECTION = ["--param", "ggc-min-expand=0", "--param", "ggc-min-heapsize=0"]
STOCK_USE_FLAGS = ["-Wno-coverage-mismatch", "-Wno-missing-profile", "-fprofile-correction"]


def read_command_variable(variable, default=""):
    """The command that an environment variable holds, with a relative path made absolute."""
    text = os.environ.get(variable) or default
    words = [text] if os.path.isfile(text) else shlex.split(text)
    if words and "/" in words[0]:
        words[0] = os.path.abspath(words[0])
    return words


TOOL = read_command_variable("CALLHEAT")
CC = read_command_variable("CC", "gcc")
CXX = read_command_variable("CXX", "g++")


@dataclass(frozen=True)
class Config:
    aggressive: bool
    lto: bool
    heap: bool
    settings: tuple = ()
    gc: bool = False
    stock: bool = not TOOL  # GCC's own PGO in place of callheat.

    @property
    def name(self):
        return (("aggressive" if self.aggressive else "defaults")
                + "-lto" * self.lto + "-heap" * self.heap)

    @property
    def tool_arguments(self):
        settings = ("aggressive=on",) * self.aggressive + self.settings
        return ["--heap"] * self.heap + [word for pair in settings for word in ("--set", pair)]


CONFIGS = {config.name: config for config in (
    Config(aggressive, lto, heap)
    for heap, lto, aggressive in itertools.product((False, True), repeat=3))}


@dataclass(frozen=True)
class Sources:
    """The units of one executable, and the flags that every build of it takes after -O2."""
    files: tuple
    flags: tuple = ()
    libraries: tuple = ()

    def get_commands(self, phase_flags=()):
        """The commands that build ./program."""
        driver = CC if all(name.endswith(".c") for name in self.files) else CXX
        common = [*driver, "-O2", *self.flags]
        objects = [f"{Path(name).stem}.o" for name in self.files]
        return [*([*common, "-c", name, "-o", object_name, *phase_flags]
                  for name, object_name in zip(self.files, objects)),
                [*common, "-o", "program", *objects, *self.libraries, *phase_flags]]


class Cycle:
    """Builds ./program for training and then from ./profile. The caller runs it in between."""

    def __init__(self, case, config, timeout=BUILD_TIMEOUT_SECONDS):
        self.case = case
        self.config = config
        self.timeout = timeout
        self.profile = case.directory / "profile"
        self.source = ["--profile", "profile"]

    def build_for_training(self, sources):
        """Returns the compiler's messages."""
        shutil.rmtree(self.profile, ignore_errors=True)
        self.case.append_to_script("rm -rf profile")
        return self._run_build("training build", sources, self._query_flags("generate"), [])

    def train_once(self, trainings, variant, train):
        """Calls `train`, unless `trainings` has the profile that it would make.

        Thresholds do not affect training, so `aggressive` shares the defaults' profile.
        """
        key = (replace(self.config, aggressive=False), variant)
        if key in trainings:
            lines, files = trainings[key]
            self.case.script += lines
            shutil.rmtree(self.profile, ignore_errors=True)
            for name, content in files.items():
                (self.profile / name).parent.mkdir(parents=True, exist_ok=True)
                (self.profile / name).write_bytes(content)
            return
        start = len(self.case.script)
        train()
        trainings[key] = (self.case.script[start:],
                          {path.relative_to(self.profile): path.read_bytes()
                           for path in self.profile.rglob("*") if path.is_file()})

    def use_samples(self, text):
        self.case.write_file("samples", text)
        self.source = ["--samples", "samples"]

    def list_count_files(self):
        return sorted([*self.profile.glob("**/*.gcda"), *self.profile.glob("counts/*.counts")])

    def build_optimized(self, sources, prefix=()):
        """Returns the compiler's messages. `prefix` goes before the tool and each compiler."""
        require("--samples" in self.source or self.list_count_files(), "training left no profile")
        flags = [
            "-fchecking", *(STOCK_USE_FLAGS if self.config.stock else ["-fopt-info-optimized"])
        ]
        messages = self._run_build("use build", sources, self._query_flags("use", prefix), flags,
                                   prefix)
        self.case.verbs.update(REMARK.findall(messages))
        return messages

    def _run_build(self, step_name, sources, phase_flags, extra_flags, prefix=()):
        extra_flags = [*extra_flags, *["-flto"] * self.config.lto,
                       *FORCED_COLLECTION * self.config.gc]
        commands = sources.get_commands([*extra_flags, *phase_flags])
        # In the script, a variable holds the flags of the phase, because they name absolute paths.
        script_commands = sources.get_commands([*extra_flags, "$flags"])
        return "".join(
            self.case.run_step(step_name, [*prefix, *command], self.timeout,
                               shlex.join(script_command).replace("'$flags'", "$flags")).stderr
            for command, script_command in zip(commands, script_commands))

    def _query_flags(self, phase, prefix=()):
        if self.config.stock:
            self.case.append_to_script(f'flags=-fprofile-{phase}="$PWD/profile"')
            return [f"-fprofile-{phase}={self.profile}"]
        argv = [*TOOL, "flags", phase, *self.source, *self.config.tool_arguments]
        result = self.case.run_step(f"flags {phase}", [*prefix, *argv],
                                    script=f"flags=$({shlex.join(argv)})")
        require(result.stdout.strip(), f"flags {phase}: the tool printed nothing")
        return shlex.split(result.stdout)
