"""Builds and tests one package in one way, and records what can be compared."""

import dataclasses
import os
import re
import resource
import shlex
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from compare.artifacts import collect_warnings, read_exported_symbols

STEP_TIMEOUT_SECONDS = 3600
DIGEST_PATTERN = r"^[0-9a-f]{64}  -$"
# An old package has no profile for the programs that its configuration step compiles.
STOCK_USE_FLAGS = ["-fprofile-correction", "-Wno-missing-profile", "-Wno-coverage-mismatch"]


@dataclass(frozen=True)
class Recipe:
    """One table of recipes.toml, which describes the fields."""
    name: str
    covers: str
    build: str
    test: str
    results: str
    requires: list[str] = dataclasses.field(default_factory=list)


@dataclass
class BuildResult:
    log_path: str
    failure: str = ""  # Empty if the build and the tests succeeded.
    warnings: list[str] = dataclasses.field(default_factory=list)
    exports: dict[str, list[str]] = dataclasses.field(default_factory=dict)  # By relative path.
    test_results: list[str] = dataclasses.field(default_factory=list)
    transform_count: int = 0
    cpu_seconds: float = 0


def get_base_environment() -> dict[str, str]:
    """The environment of every build: Debian's flags with all hardening and LTO."""
    environment = {name: os.environ[name] for name in ("PATH", "HOME", "TMPDIR")
                   if name in os.environ}
    environment |= {"CC": os.environ.get("CC", "gcc"), "CXX": os.environ.get("CXX", "g++"),
                    "LC_ALL": "C.UTF-8", "CCACHE_DISABLE": "1"}
    output = subprocess.check_output(["dpkg-buildflags", "--dump"], text=True, env=environment | {
        "DEB_BUILD_MAINT_OPTIONS": "hardening=+all optimize=+lto reproducible=-fixfilepath,"
                                   "-fixdebugpath"})
    flags = dict(line.split("=", 1) for line in output.splitlines())
    return environment | {name: flags[name]
                          for name in ("CFLAGS", "CXXFLAGS", "CPPFLAGS", "LDFLAGS")}


def get_child_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def collect_exports(tree: Path) -> dict[str, list[str]]:
    """The exported symbols of each linked file under `tree`, except the build system's probes."""
    exports = {}
    for path in sorted(tree.rglob("*")):
        relative_path = str(path.relative_to(tree))
        if (path.is_file() and not path.is_symlink() and os.access(path, os.X_OK)
                and not re.search("CMakeFiles|meson-private|conf_check", relative_path)):
            with path.open("rb") as file:
                if file.read(4) == b"\x7fELF":
                    exports[relative_path] = sorted(read_exported_symbols(path))
    return exports


class PackageBuilder:
    """Every build uses the same path, so that profiles and diagnostics name the same files."""

    def __init__(self, recipe: Recipe, source_directory: Path, work_directory: Path):
        self.recipe = recipe
        self.source_directory = source_directory
        self.work_directory = work_directory
        self.tree = work_directory / "tree"
        self.environment = get_base_environment()

    def build_plain(self) -> dict[str, BuildResult]:
        return {"plain": self._build_and_test("plain", [])}

    def build_with_stock_pgo(self) -> dict[str, BuildResult]:
        profile = self._reset_profile("stock")
        return {
            "training": self._build_and_test("stock-training", [f"-fprofile-generate={profile}"]),
            "optimized": self._build_and_test(
                "stock-optimized", [f"-fprofile-use={profile}", *STOCK_USE_FLAGS])}

    def build_with_callheat(self, tool: str, arguments: list[str]) -> dict[str, BuildResult]:
        profile = self._reset_profile("callheat")
        results = {}
        for phase, subcommand in (("training", "generate"), ("optimized", "use")):
            process = subprocess.run([tool, "flags", subcommand, "--profile", profile, *arguments],
                                     env=self.environment, capture_output=True, text=True)
            if process.returncode != 0:
                results[phase] = BuildResult("", f"flags {subcommand}: {process.stderr.strip()}")
                break
            results[phase] = self._build_and_test(
                f"callheat-{phase}", [*shlex.split(process.stdout), "-fopt-info-optimized"])
            if results[phase].failure:
                break
        return results

    def _reset_profile(self, variant: str) -> Path:
        profile = self.work_directory / f"{variant}-profile"
        shutil.rmtree(profile, ignore_errors=True)
        return profile

    def _build_and_test(self, name: str, flags: list[str]) -> BuildResult:
        shutil.rmtree(self.tree, ignore_errors=True)
        shutil.copytree(self.source_directory, self.tree, symlinks=True)
        environment = self.environment | {
            variable: " ".join([self.environment[variable], *flags])
            for variable in ("CFLAGS", "CXXFLAGS", "LDFLAGS")}
        log_path = self.work_directory / f"{name}.log"
        result = BuildResult(str(log_path))
        start_seconds = get_child_cpu_seconds()
        log = ""
        for step, script in (("build", self.recipe.build), ("test", self.recipe.test)):
            process = subprocess.run(
                ["timeout", str(STEP_TIMEOUT_SECONDS), "bash", "-e", "-o", "pipefail", "-c",
                 script], cwd=self.tree, env=environment, stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace")
            log += process.stdout
            if process.returncode != 0:
                result.failure = f"the {step} step ended with status {process.returncode}"
                break
        else:
            pattern = f"{self.recipe.results}|{DIGEST_PATTERN}"
            result.test_results = [match[0] for match in re.finditer(pattern, process.stdout, re.M)]
            if not re.search(self.recipe.results, process.stdout, re.M):
                result.failure = f"no line of the test output matches {self.recipe.results!r}"
        log_path.write_text(log)
        result.warnings = sorted(collect_warnings(log))
        result.exports = collect_exports(self.tree)
        result.transform_count = log.count("optimized: callheat: ")
        result.cpu_seconds = get_child_cpu_seconds() - start_seconds
        return result
