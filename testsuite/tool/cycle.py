"""A program with calls, a switch and heap contexts over two units, and its training cycle."""

from __future__ import annotations

import json
import re
import shlex
from pathlib import Path

from support import ROOT, ToolTest

FIXTURE = ROOT / "testsuite/profiles/v1"
SOURCES = ("main.c", "steps.c")


def find_promoted_targets(remarks: str) -> set[str]:
    """The targets that -fopt-info reports as promoted."""
    return set(re.findall(r"callheat: promoted call to (\w+)", remarks))


def read_profile_files(directory: Path) -> dict[Path, bytes]:
    """A profile's counts and indexes."""
    return {
        path.relative_to(directory): path.read_bytes()
        for pattern in ("counts/*.counts", "units/*.json") for path in directory.glob(pattern)
    }


class CycleTest(ToolTest):
    """Starts with the program's sources in `self.directory`."""

    ALL_TARGETS = {"up", "down", "twice"}

    def setUp(self) -> None:
        super().setUp()
        self.cc = self.env.get("CC", "gcc")
        self.write_sources(".")

    def write_sources(self, directory: str) -> None:
        for name in SOURCES:
            self.write_file(f"{directory}/{name}", (FIXTURE.parent / "program" / name).read_text())

    def edit_file(self, name: str, old: str, new: str) -> None:
        text = (self.directory / name).read_text()
        self.assertIn(old, text)
        self.write_file(name, text.replace(old, new, 1))

    def query_flags(self, stage: str, *arguments: str | Path, profile: str = "prof") -> list[str]:
        return shlex.split(self.run_tool("flags", stage, "--profile", profile, *arguments).stdout)

    def run_training(self, *extra: str, profile: str = "prof", heap: bool = False,
                     sources: tuple[str, ...] = SOURCES) -> str:
        """Build ./trainer and run it. Return what it prints."""
        flags = self.query_flags("generate", *["--heap"] * heap, profile=profile)
        self.run_command(self.cc, "-O2", *flags, *sources, *extra, "-o", "trainer")
        return self.run_command("./trainer").stdout

    def build_optimized(self, *extra: str, profile: str = "prof", cwd: str = ".",
                        heap: bool = False, sources: tuple[str, ...] = SOURCES) -> str:
        """Build ./app. Return the compiler's remarks and messages."""
        flags = self.query_flags("use", *["--heap"] * heap, profile=profile)
        return self.run_command(self.cc, "-O2", "-fopt-info", *flags, *sources, *extra, "-o", "app",
                                cwd=cwd).stderr

    def assert_promotes(self, *extra: str, **options) -> None:
        self.assertEqual(find_promoted_targets(self.build_optimized(*extra, **options)),
                         self.ALL_TARGETS)

    def assert_cycle_works(self, *extra: str, **options) -> None:
        expected = self.run_training(*extra, **options)
        self.assert_promotes(*extra, **options)
        self.assertEqual(self.run_command("./app").stdout, expected)

    def read_profile_view(self, profile: str | Path = "prof") -> dict:
        return json.loads(self.run_tool("show", profile, "--json").stdout)

    def count_target_calls(self, profile: str | Path = "prof") -> dict[str, int]:
        """The calls to each target."""
        counts: dict[str, int] = {}
        for site in self.read_profile_view(profile)["calls"]:
            for target in site["targets"]:
                counts[target["name"]] = counts.get(target["name"], 0) + target["count"]
        return counts
