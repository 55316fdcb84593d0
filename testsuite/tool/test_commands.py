"""The small commands, exit statuses, and unusual paths."""

from __future__ import annotations

import shlex
import shutil

from cycle import FIXTURE, SOURCES, CycleTest, find_promoted_targets
from support import CALLHEAT


class Commands(CycleTest):
    def test_usage_errors_exit_with_2(self):
        for call in ("", "frobnicate", "flags", "flags use", "flags generate --samples x", "show",
                     "flags use --profile a --samples b", "merge a", "report a", "show a --top 0",
                     "merge -o out --weights 1,2 a", "merge -o out --weights 0 a", "pack a",
                     "adopt", "flags use --profile a --binary b",
                     "build --resume --profile a true"):
            with self.subTest(call):
                done = self.run_tool(*call.split(), status=2)
                self.assertEqual(done.stdout, "")
                self.assertNotEqual(done.stderr, "")

    def test_missing_inputs_exit_with_1_and_are_named(self):
        for call in ("show absent", "report absent -o page", "merge -o out absent",
                     "flags use --profile absent", "flags use --samples absent",
                     "pack absent -o out", "build --profile absent true"):
            with self.subTest(call):
                done = self.run_tool(*call.split(), status=1)
                self.assertEqual(done.stdout, "")
                self.assertIn("absent", done.stderr)

    def test_flags_are_one_line(self):
        done = self.run_tool("flags", "generate", "--profile", "prof", "--heap", "--set",
                             "peel=off")
        self.assertEqual((done.stdout.count("\n"), done.stderr), (1, ""))

    def test_misspelt_option(self):
        done = self.run_tool("flags", "generate", "--profile", "p", "--set", "max-target=2",
                             status=2)
        self.assertIn("'max-targets'", done.stderr)

    def test_settings_reach_the_plugin(self):
        self.run_training()
        flags = self.query_flags("use", "--set", "max-targets=1")
        done = self.run_command(self.cc, "-O2", "-fopt-info", *flags, *SOURCES)
        self.assertEqual(find_promoted_targets(done.stderr), {"up"})

    def test_path_names_a_plugin_that_works_on_a_plain_profile(self):
        self.write_file("both.c", '#include "main.c"\n#include "steps.c"\n')
        self.run_command(self.cc, "-O2", "-fprofile-generate", "both.c", "-o", "app")
        self.run_command("./app")
        done = self.run_command(self.cc, "-O2", "-fprofile-use", "-fopt-info", "both.c", "-o",
                                "app", f"-fplugin={self.run_tool('path').stdout.strip()}")
        self.assertEqual(find_promoted_targets(done.stderr), self.ALL_TARGETS)
        self.assertIn("plain gcov profile", self.run_tool("show", ".", status=1).stderr)

    def test_doctor_passes(self):
        self.assertNotIn("FAILED", self.run_tool("doctor").stdout)

    def test_doctor_names_the_fix(self):
        for compiler, fix in (("no-such-gcc", "set CC"), (self.write_compiler("15.2.0"),
                                                          "install GCC 16"),
                              (self.write_compiler("99.1.0"), "make deps all TARGET_GCC=")):
            self.assertIn(fix, self.run_tool("doctor", env={"CC": compiler}, status=1).stdout)
            self.run_tool("path", env={"CC": compiler}, status=1)

    def test_older_gcc_gets_one_error(self):
        for call in ("flags generate --profile prof", "build --train true -- true", "adopt true"):
            done = self.run_tool(*call.split(), env={"CC": self.write_compiler("15.2.0")}, status=1)
            self.assertRegex(done.stderr, r"\A.* is GCC 15.2.0; callheat requires GCC 16 .*\n\Z")

    def write_compiler(self, version: str) -> str:
        """A wrapper of the real compiler that reports `version`."""
        script = f'[ "$1" = -dumpfullversion ] && echo {version} || exec {self.cc} "$@"'
        return str(self.write_file(f"gcc-{version}", f"#!/bin/sh\n{script}\n", executable=True))

    def test_version_1_opens_whole(self):
        self.assertEqual(self.run_tool("show", FIXTURE).stderr, "")
        self.assertEqual(self.count_target_calls(FIXTURE), {
            "up": 50000,
            "down": 30000,
            "twice": 20000
        })
        view = self.read_profile_view(FIXTURE)
        self.assertEqual(view["switches"][0]["targets"][0]["name"], "case 0")
        self.assertEqual(
            {context["temperature"]: context["allocations"]
             for context in view["contexts"]}, {
                 "hot": 4000,
                 "cold": 12000
             })

    def test_show_gives_names_and_lines(self):
        text = self.run_tool("show", FIXTURE).stdout
        self.assertRegex(text, r"dispatch  main\.c:18 .*\n +50\.0%  up\n")
        self.assertIn("shuffle  steps.c:7", text)
        self.assertEqual(
            self.run_tool("show", FIXTURE, "--top", "1").stdout.count("allocations,"), 1)
        self.assertIn("color=blue", self.run_tool("show", FIXTURE, "--graphviz").stdout)


class Paths(CycleTest):
    SPECIAL_CHARACTERS = "a b'c\"d$e%f=g,h{i}\\j;k|ü"

    def test_special_characters_in_profile_path(self):
        self.assert_cycle_works("-flto", profile=self.SPECIAL_CHARACTERS)

    def test_special_characters_in_source_path(self):
        self.write_sources(self.SPECIAL_CHARACTERS)
        sources = tuple(f"{self.SPECIAL_CHARACTERS}/{name}" for name in SOURCES)
        self.assert_cycle_works(sources=sources)

    def test_moved_installation(self):
        tree = self.directory / "my prefix (100%)"
        shutil.copytree(CALLHEAT.resolve().parents[1] / "lib/callheat", tree / "lib/callheat")
        (tree / "bin").mkdir()
        shutil.copy(CALLHEAT, tree / "bin")
        self.assertIn(str(tree), self.run_command(tree / "bin/callheat", "path").stdout)
        for stage in ("generate", "use"):
            flags = self.run_command(tree / "bin/callheat", "flags", stage, "--heap", "--profile",
                                     "prof")
            done = self.run_command(self.cc, "-O2", "-fopt-info", *shlex.split(flags.stdout),
                                    *SOURCES)
            self.run_command("./a.out")
        self.assertEqual(find_promoted_targets(done.stderr), self.ALL_TARGETS)
        self.run_command(tree / "bin/callheat", "build", "--train", "./a.out", "--", self.cc, "-O2",
                         *SOURCES)
