"""What callheat build verifies, reports and leaves behind, and how it resumes and measures."""

from __future__ import annotations

import re

from projects import MAKEFILE, ProjectTest

CYCLE = ("--train", "./app", "--", "make")

# `make clean` leaves the library.
LIBRARY_MAKEFILE = """
    CFLAGS = -O2 -fPIC
    app: main.o $(LIBRARY)
    \t$(CC) -o $@ main.o ./$(LIBRARY)
    libtiny.a: lib.o
    \tar rcs $@ $^
    libtiny.so: lib.o
    \t$(CC) -shared -o $@ $^
    clean:
    \trm -f app main.o
"""


class CompilerHook(ProjectTest):
    def test_wrapper_script_with_a_main_specs_file_and_a_sysroot(self):
        specs = self.run_command("gcc", "-print-file-name=specs").stdout.strip()
        text = self.run_command(*(("cat", specs) if specs != "specs" else ("gcc",
                                                                           "-dumpspecs"))).stdout
        self.write_file("prefix/specs", f"{text.strip()}\n\n*cpp:\n+ -DFROM_SPECS\n\n")
        self.write_file("wrapper",
                        f'#!/bin/sh\nexec gcc -B{self.directory}/prefix/ --sysroot=/ "$@"\n',
                        executable=True)
        self.write_file("check.c", "int from_specs = FROM_SPECS;\n")
        self.write_file("sources", "main.c 'lib.c' check.c -O2")
        self.assert_build_optimizes("--train", "./app", "--", "./wrapper", "@sources", "-o", "app",
                                    env={"CC": "./wrapper"})

    def test_queries_of_the_compiler_are_unchanged(self):
        self.write_file("Makefile", MAKEFILE)
        query = "{ gcc -print-search-dirs; gcc -v; } >$0 2>&1"
        self.run_command("sh", "-c", query, "expected")
        self.assert_build_optimizes("--train", "./app", "--", "sh", "-c", f"make && {query}", "got")
        self.run_command("cmp", "expected", "got")

    def test_own_profile_flags_are_refused(self):
        for option in ("-fprofile-generate", "-fprofile-use=data"):
            done = self.assert_build_fails("callheat adopt", "--train", "./app", "--", "gcc", "-O2",
                                           option, "main.c", "lib.c", "-o", "app")
            self.assertIn(option, done.stderr.splitlines()[-1])
            self.assertFalse((self.directory / "app").exists())

    def test_kept_hook_reaches_later_commands(self):
        self.write_file("Makefile", MAKEFILE)
        self.assert_build_optimizes("--keep-hook", "my hook", *CYCLE)
        exports = self.run_tool("environment", "my hook").stdout
        self.run_command("sh", "-c", f"{exports}make -B")
        self.assert_optimized("app")


class IncompleteCleaning(ProjectTest):
    def setUp(self):
        super().setUp()
        self.write_file("Makefile", LIBRARY_MAKEFILE)

    def test_derived_clean_command_is_completed(self):
        self.assert_build_optimizes(*CYCLE, "LIBRARY=libtiny.a")

    def test_instrumented_archive_fails_and_the_cycle_resumes(self):
        cycle = (*CYCLE, "LIBRARY=libtiny.a")
        self.assert_build_fails("instrumented files from an earlier one: libtiny.a", "--clean",
                                "make clean", *cycle)
        self.assertIn("hot_target", self.run_tool("show", "callheat-profile").stdout)
        done = self.assert_build_optimizes("--resume", "--clean", "rm -f app *.o *.a", *cycle)
        self.assertNotRegex(done.stderr, "callheat: (instrument|train):")
        self.assert_build_fails("records no cycle that failed", "--resume", *cycle)

    def test_instrumented_shared_library_fails(self):
        self.assert_build_fails("were not rebuilt: lib.o, libtiny.so", "--clean", "make clean",
                                *CYCLE, "LIBRARY=libtiny.so")

    def test_objects_from_a_plain_build_fail(self):
        self.run_command("make", "LIBRARY=libtiny.a")
        self.assert_build_fails("without callheat: libtiny.a", *CYCLE, "LIBRARY=libtiny.a")


class FailedTraining(ProjectTest):
    def test_resume_trains_without_instrumenting(self):
        self.write_file("Makefile", MAKEFILE)
        self.assert_build_fails("--resume", "--train", "./app; false", "--", "make")
        done = self.assert_build_optimizes("--resume", *CYCLE)
        self.assertNotIn("callheat: instrument:", done.stderr)
        self.assertIn(" of 200000 executions", done.stdout)

    def test_instrumented_package_loses_its_release_name(self):
        self.write_sources("tree")
        self.write_file("tree/Makefile", MAKEFILE)
        unrelated = self.write_file("other_1_amd64.deb", "")
        build = ("--", "sh", "-c", "make && cp -v app ../app_1_amd64.deb && touch ../other*.deb")
        self.assert_build_fails("app_1_amd64.deb may hold instrumented code", "--train", "false",
                                *build, cwd="tree")
        self.assertEqual(list(self.directory.glob("*.deb")), [unrelated])
        self.assert_build_optimizes("--resume", "--train", "../app_1_amd64.deb", *build, cwd="tree",
                                    binary="app_1_amd64.deb")
        self.assertEqual(list(self.directory.glob("*.instrumented")), [])


class Summary(ProjectTest):
    def test_level_that_disables_every_transform_comes_first(self):
        for flags, level in ((["-O2", "-Os"], "-Os"), ([], "-O0")):
            done = self.run_tool("build", "--train", "./a.out", "--", "gcc", *flags, "main.c",
                                 "lib.c")
            self.assertRegex(done.stdout, f"^nothing is transformed: .* at {level};")
            self.assertNotIn("applied", done.stdout)

    def test_untrained_variant_is_not_called_changed(self):
        self.write_file("variant.c", "int main(void) { return __builtin_puts(\"variant\"); }\n")
        done = self.assert_build_optimizes(
            "--train", "./app", "--", "sh", "-c",
            "gcc -O2 main.c lib.c -o app && gcc -O2 variant.c -o variant")
        self.assertIn("1 differ from the trained code", done.stdout)
        self.assertNotIn("changed", done.stdout)


class Measurement(ProjectTest):
    def setUp(self):
        super().setUp()
        self.write_file("Makefile", MAKEFILE)

    def test_both_builds_run_in_turn_and_the_tree_ends_optimized(self):
        # Only the stock binary sleeps, so the direction of the ratio is known.
        script = "cksum app >>runs; grep -q 'callheat ' app || sleep 0.5"
        done = self.assert_build_optimizes("--measure", script, *CYCLE)
        ratio, rounds = re.search(r"measured: ([\d.]+) \+- .* over (\d+) rounds: .* less time",
                                  done.stdout).groups()
        self.assertLess(float(ratio), 1)
        runs = (self.directory / "runs").read_text().splitlines()
        final = self.run_command("cksum", "app").stdout.strip()
        self.assertEqual((len(set(runs)), runs.count(final), len(runs)),
                         (2, int(rounds) + 1, 2 * int(rounds) + 1))
        self.run_command("make", "-q", "app")

    def test_command_that_runs_neither_build_fails(self):
        self.assert_build_fails("runs no program or library", "--measure", "true", *CYCLE)
        self.assert_optimized("app")
