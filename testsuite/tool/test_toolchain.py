"""The flags among other tools and flags."""

from __future__ import annotations

import re
from pathlib import Path

from cycle import FIXTURE, SOURCES, CycleTest, find_promoted_targets
from support import require_programs


class Toolchain(CycleTest):
    def test_save_temps(self):
        self.assert_cycle_works("-save-temps")

    def test_hot_and_cold_clones_stay_apart(self):
        self.run_training(heap=True)
        remarks = self.build_optimized(heap=True)
        self.assertRegex(remarks, "hinted .* as hot")
        self.assertRegex(remarks, "hinted .* as cold")
        clones = re.findall(r"(\w+) t push\.callheat\.\d+\n", self.run_command("nm", "app").stdout)
        self.assertEqual(len(set(clones)), 2)

    def test_static_link(self):
        self.assert_cycle_works("-static", heap=True)

    def test_assembler_units(self):
        stack_note = '.section .note.GNU-stack,"",%progbits\n'
        self.write_file("plain.s", stack_note)
        self.write_file("preprocessed.S", "#define NOTHING\nNOTHING\n" + stack_note)
        self.assert_cycle_works("plain.s", "preprocessed.S", "-Werror")

    def test_fortran_unit(self):
        if not Path(self.run_command(self.cc,
                                     "-print-prog-name=f951").stdout.strip()).is_absolute():
            self.skipTest(f"{self.cc} has no Fortran front end")
        for name in ("plain.f90", "preprocessed.F90"):
            self.write_file(name, f"subroutine {name[:-4]}(x)\n  integer x\n  x = x + 1\nend\n")
        self.assert_cycle_works("plain.f90", "preprocessed.F90")

    @require_programs("dpkg-buildflags")
    def test_hardening_flags(self):
        env = {"DEB_BUILD_MAINT_OPTIONS": "hardening=+all optimize=+lto"}
        flags = [
            word for name in ("CPPFLAGS", "CFLAGS", "LDFLAGS")
            for word in self.run_command("dpkg-buildflags", "--get", name, env=env).stdout.split()
        ]
        self.assert_cycle_works(*flags, "-fcf-protection", heap=True)

    def assert_make_promotes(self, makefile: str) -> None:
        self.write_file("Makefile", makefile)
        for stage in ("generate", "use"):
            flags = " ".join(["-O2", "-fopt-info", *self.query_flags(stage)])
            done = self.run_command("make", "-B", "-j2", f"CC={self.cc}", f"CFLAGS={flags}")
            self.run_command("./app")
        self.assertEqual(find_promoted_targets(done.stderr), self.ALL_TARGETS)
        self.assertNotIn("warning", done.stderr)

    def test_static_archive(self):
        self.assert_make_promotes("app: main.o steps.o\n\tar rcs libsteps.a steps.o\n"
                                  "\t$(CC) $(CFLAGS) main.o -L. -lsteps -o $@\n")

    def test_lto_under_the_jobserver(self):
        self.assert_make_promotes("override CFLAGS += -flto=jobserver -flto-partition=max\n"
                                  "app: main.o steps.o\n\t+$(CC) $(CFLAGS) $^ -o $@\n")

    def test_version_script_that_hides_everything(self):
        self.write_file("exports", "{ global: steps; shuffle; local: *; };\n")
        outputs = set()
        for stage in ("generate", "use"):
            gcc = [self.cc, "-O2", *self.query_flags(stage, "--heap")]
            self.run_command(*gcc, "-shared", "-fPIC", "-Wl,--version-script=exports,-z,defs",
                             "steps.c", "-o", "libsteps.so")
            self.run_command(*gcc, "main.c", "./libsteps.so", "-o", "app")
            outputs.add(self.run_command("./app").stdout)
        self.assertEqual(len(outputs), 1)
        self.assertEqual(sum(self.count_target_calls().values()), 100000)
        self.assertEqual(self.read_profile_view()["switches"][0]["function"], "shuffle")

    @require_programs("ccache")
    def test_ccache_is_never_stale(self):
        # With this setting, ccache hashes nothing of a specs file.
        self.env.update(CCACHE_DIR=str(self.directory / "cache"), CCACHE_COMPILERCHECK="none")

        def compile_main(*launcher: str, stage: str = "use", settings: tuple = ()) -> bytes:
            self.run_command(*launcher, self.cc, "-O2", *self.query_flags(stage, *settings), "-c",
                             SOURCES[0])
            return (self.directory / "main.o").read_bytes()

        self.run_training()
        instrumented = compile_main("ccache", stage="generate")
        first = compile_main("ccache")
        self.assertNotEqual(first, instrumented)
        self.assertNotEqual(compile_main("ccache", settings=("--set", "disable")), first)
        self.assertEqual(compile_main("ccache"), first)
        self.edit_file("steps.c", "{up, down, twice}", "{twice, up, down}")
        self.run_training()
        self.assertNotEqual(compile_main(), first)
        self.assertEqual(compile_main("ccache"), compile_main())

    def test_live_patching_allows_no_clones(self):
        self.run_training(heap=True)
        for extra, has_clones in (((), True), (("-flive-patching=inline-clone", ), False)):
            self.build_optimized(*extra, heap=True)
            self.assertEqual("push.callheat" in self.run_command("nm", "app").stdout, has_clones)

    def test_profile_is_not_used_beside_samples_or_counters(self):
        expected = self.run_training()
        self.run_tool("flags", "use", "--samples", FIXTURE.parent / "samples/dispatch.txt")
        samples = next(self.directory.rglob("*.afdo"))
        for extra in (f"-fauto-profile={samples}", "-fprofile-arcs", "-fno-branch-probabilities"):
            with self.subTest(extra):
                self.assertIn("the profile is not used", self.build_optimized(extra))
                self.assertEqual(self.run_command("./app").stdout, expected)


class UserOptions(CycleTest):
    def compile_to_assembly(self, *flags: str) -> str:
        return self.run_command(self.cc, "-O2", *flags, "-S", "main.c", "-o", "-").stdout

    def test_negative_option_exempts_the_unit(self):
        self.run_training()
        samples = FIXTURE.parent / "samples/dispatch.txt"
        sample_flags = self.run_tool("flags", "use", "--samples", samples).stdout.split()
        for flags, option in ((self.query_flags("use"), "-fno-profile-use"),
                              (self.query_flags("generate"), "-fno-profile-generate"),
                              (self.query_flags("generate", "--heap"),
                               "-fno-profile-arcs"), (sample_flags, "-fno-auto-profile")):
            with self.subTest(option):
                expected = self.compile_to_assembly(option)
                self.assertNotEqual(self.compile_to_assembly(*flags), self.compile_to_assembly())
                self.assertEqual(
                    self.compile_to_assembly(*flags, "-fplugin-arg-callheat-peel=off", option),
                    expected)

    def test_exempt_unit_links_with_instrumented_ones(self):
        flags = self.query_flags("generate")
        self.run_command(self.cc, "-O2", *flags, "-c", "main.c")
        self.run_command(self.cc, "-O2", *flags, "-fno-profile-arcs", "steps.c", "main.o", "-o",
                         "app")
        self.run_command("./app")
        self.assertEqual(self.read_profile_view()["switches"], [])
        self.assertEqual(self.read_profile_view()["totals"]["calls"]["executions"], 100000)

    def test_plugin_argument_overrides_a_setting(self):
        self.run_training()
        flags = self.query_flags("use", "--set", "max-targets=2")
        flags.append("-fplugin-arg-callheat-max-targets=1")
        self.run_command(self.cc, *flags, "-E", "main.c")
        for extra in ("-fno-lto", "-flto"):
            done = self.run_command(self.cc, "-O2", "-fopt-info", extra, *flags, *SOURCES)
            self.assertEqual(find_promoted_targets(done.stderr), {"up"})

    def test_flags_quoted_as_one_word(self):
        self.run_training()
        done = self.run_command(self.cc, "-O2", "-fopt-info", " ".join(self.query_flags("use")),
                                *SOURCES)
        self.assertEqual(find_promoted_targets(done.stderr), self.ALL_TARGETS)
