"""callheat build around unmodified projects."""

from __future__ import annotations

import shutil
import signal
import subprocess
import time
from pathlib import Path

from projects import CMAKE, MAKEFILE, ProjectTest
from support import CALLHEAT, require_programs


class BuildSystems(ProjectTest):
    def test_built_tree_whose_makefile_sets_cc_and_cflags(self):
        self.write_file("Makefile", MAKEFILE)
        self.run_command("make")
        self.assertFalse(self.is_promoted("app"))
        done = self.assert_build_optimizes("--train", "./app", "--", "make", "-j", "1", "app")
        self.assertIn("callheat: clean: make clean\n", done.stderr)
        log = self.directory / "callheat-profile/callheat-logs/optimize.log"
        self.assertIn("lib.c", log.read_text())

    def test_makefile_that_sets_library_path(self):
        self.write_file("Makefile", "    export LIBRARY_PATH = /usr/lib" + MAKEFILE)
        self.assert_build_optimizes("--train", "./app", "--", "make")

    def test_paths_with_spaces(self):
        self.write_sources("my project")
        self.write_file("my project/Makefile", MAKEFILE)
        (self.directory / "my tmp").mkdir()
        self.assert_build_optimizes("--profile", "my profile", "--train", "'my project/app'", "--",
                                    "make", "-sC", "my project", binary="my project/app",
                                    env={"TMPDIR": str(self.directory / "my tmp")})
        self.assertTrue((self.directory / "my profile/counts").is_dir())

    def test_compiler_as_the_build(self):
        self.assert_build_optimizes("--train", "./app", "--", "gcc", "-O2", "-save-temps", "main.c",
                                    "lib.c", "-o", "app")

    def test_parallel_lto_link_with_an_archive_and_assembler(self):
        self.write_file("stub.S", '.section .note.GNU-stack,"",%progbits\n')
        self.write_file(
            "Makefile", """
            CFLAGS = -O2 -flto -fstack-protector-strong -D_FORTIFY_SOURCE=2
            app: main.o lib.o stub.o
            \tgcc-ar rcs libtiny.a lib.o
            \t+gcc -O2 -flto=jobserver -rdynamic -o $@ main.o stub.o libtiny.a
            clean:
            \trm -f app *.o *.a
        """)
        done = self.run_tool("build", "--train", "./app", "--", "make", "-j2")
        self.assertIn("promoted", done.stdout)
        self.assertIn(
            "<hot_target",
            self.run_command("objdump", "--disassemble=main", "app").stdout +
            self.run_command("objdump", "--disassemble=dispatch", "app").stdout)

    @require_programs("ccache")
    def test_ccache_neither_returns_nor_keeps_a_stale_object(self):
        self.env["CCACHE_DIR"] = str(self.directory / "cache")
        self.write_file("Makefile", MAKEFILE)
        self.run_command("make", "CC=ccache gcc")
        self.assert_build_optimizes("--train", "./app", "--", "make", "CC=ccache gcc")
        self.run_command("make", "clean", "app", "CC=ccache gcc")
        self.assertFalse(self.is_promoted("app"))

    @require_programs("autoreconf", "automake", "libtoolize")
    def test_autotools_with_libtool(self):
        # libtool links C++ with -nostdlib, and the libraries that configure saw the driver add.
        self.write_file("part.cc", "int part() { return 1; }\n")
        self.write_file(
            "configure.ac", """
            AC_INIT([tiny], [1])
            AM_INIT_AUTOMAKE([foreign no-dependencies])
            AC_PROG_CC
            AC_PROG_CXX
            LT_INIT([disable-static])
            AC_CONFIG_FILES([Makefile])
            AC_OUTPUT
        """)
        self.write_file(
            "Makefile.am", """
            lib_LTLIBRARIES = libtiny.la
            libtiny_la_SOURCES = lib.c part.cc
            bin_PROGRAMS = app
            app_SOURCES = main.c
            app_LDADD = libtiny.la
        """)
        self.run_command("autoreconf", "-i")
        self.assert_build_optimizes("--train", "./app", "--", "sh", "-c", "./configure -C && make",
                                    binary=".libs/libtiny.so")
        for name in ("libtiny.la", "libtool", "config.status", "config.cache", "Makefile"):
            self.assertNotIn("callheat",
                             (self.directory / name).read_text().replace(str(self.directory), ""))
        self.run_command("make", "clean", "all")
        self.run_command("./app")

    @require_programs("cmake")
    def test_configured_cmake_tree_still_builds_afterwards(self):
        self.write_file("CMakeLists.txt", CMAKE)
        self.run_command("cmake", "-B", "out", f"-DCMAKE_C_COMPILER={shutil.which('gcc')}")
        self.assert_build_optimizes("--train", "out/app", "--", "cmake", "--build", "out",
                                    "--target", "app", binary="out/app")
        self.run_command("cmake", "--build", "out", "--clean-first")
        self.assertFalse(self.is_promoted("out/app"))

    @require_programs("cmake", "ninja")
    def test_cmake_configured_by_the_build(self):
        self.write_file("CMakeLists.txt", CMAKE)
        self.assert_build_optimizes("--train", "out/app", "--", "sh", "-c",
                                    "cmake -GNinja -Bout && ninja -C out", binary="out/app")
        self.run_command("grep", "-rE", "callheat-[0-9]+-", "out", status=1)
        self.run_command("cmake", "--build", "out", "--clean-first")
        self.run_command("out/app")

    @require_programs("meson", "ninja")
    def test_configured_meson_tree(self):
        self.write_file("meson.build",
                        "project('tiny', 'c')\nexecutable('app', 'main.c', 'lib.c')\n")
        self.run_command("meson", "setup", "--optimization=2", "out")
        for build in (["meson", "compile", "-C", "out"], ["ninja", "-Cout", "app"]):
            self.assert_build_optimizes("--train", "out/app", "--", *build, binary="out/app")

    @require_programs("dpkg-buildpackage")
    def test_debian_package_trains_on_its_own_tests(self):
        self.write_debian_package(
            "clean:\n\t$(MAKE) clean\n\trm -rf debian/tmp debian/files\n"
            "binary:\n\t$(MAKE) check\n\tmkdir -p debian/tmp/DEBIAN\n\tcp app debian/tmp\n"
            "\tdpkg-gencontrol\n\tdpkg-deb --root-owner-group -Znone -b debian/tmp ..\n"
            ".PHONY: clean binary\n")
        self.assert_build_optimizes(
            "--train", "true", "--", "dpkg-buildpackage", "-b", "-d", "-us", "-uc",
            "--buildinfo-option=--admindir=" + str(self.create_empty_dpkg_database()), cwd="tiny",
            binary="tiny/debian/tmp/app")
        self.assertTrue((self.directory / "tiny.callheat-profile/counts").is_dir())

    def test_symbols_check_is_disabled_only_for_the_instrumented_build(self):
        self.write_file("Makefile", MAKEFILE)
        self.assert_build_optimizes("--train", "./app", "--", "sh", "-c",
                                    "make && echo level=$DPKG_GENSYMBOLS_CHECK_LEVEL >>levels",
                                    env={"DPKG_GENSYMBOLS_CHECK_LEVEL": "4"})
        self.assertEqual((self.directory / "levels").read_text(), "level=0\nlevel=4\n")


class Failures(ProjectTest):
    def setUp(self):
        super().setUp()
        self.write_file("Makefile", MAKEFILE)

    def test_usage_errors(self):
        self.run_tool("build", "--", "make", status=2)
        self.run_tool("build", "--train", "true", status=2)
        self.assert_build_fails("no-such-key", "--set", "no-such-key=1", "--train", "true", "--",
                                "make", status=2)
        self.assertFalse((self.directory / "callheat-profile").exists())

    def test_help_has_examples(self):
        self.assertIn("callheat build --train true -- dpkg",
                      self.run_tool("build", "--help").stdout)

    def test_flags_never_reached_the_compiler(self):
        self.assert_build_fails("never reached the compiler", "--train", "./app", "--", "env", "-i",
                                "PATH=" + self.env["PATH"], "make")

    def test_missing_build_command(self):
        self.assert_build_fails("cannot run ./absent", "--train", "./app", "--", "./absent")

    def test_failed_build_shows_and_keeps_its_log(self):
        self.write_file("lib.c", "#error broken on purpose\n")
        log = self.directory / "callheat-profile/callheat-logs/instrument.log"
        done = self.assert_build_fails("on purpose", "--train", "./app", "--", "make")
        self.assertIn(str(log), done.stderr)
        self.assertIn("on purpose", log.read_text())

    def test_training_left_no_profile(self):
        self.assert_build_fails("training left no profile", "--train", "true", "--", "make")

    def test_runs_during_the_build_do_not_count_as_training(self):
        self.assert_build_fails("--train true", "--train", "echo", "--", "sh", "-c",
                                "make && ./app")

    def test_probes_do_not_count_as_training(self):
        self.write_file("conftest.c", "int main(void) { return 0; }\n")
        self.assert_build_fails("training left no profile", "--train", "true", "--", "sh", "-c",
                                "gcc conftest.c -o conftest && ./conftest && make")

    def test_rebuild_compiled_nothing(self):
        self.assert_build_fails("the rebuild compiled nothing", "--clean", "true", "--train",
                                "./app", "--", "make")

    def test_unknown_way_to_clean(self):
        (self.directory / "Makefile").unlink()
        self.write_file("build.sh", "#!/bin/sh\ngcc -O2 main.c lib.c -o app\n", executable=True)
        done = self.assert_build_optimizes("--train", "./app", "--", "./build.sh")
        self.assertIn("cannot tell how to clean", done.stderr)


class ProfileDirectory(ProjectTest):
    def setUp(self):
        super().setUp()
        self.write_file("Makefile", MAKEFILE)

    def take_snapshot(self) -> dict[Path, bytes]:
        return {
            path: path.read_bytes()
            for path in (self.directory / "p").rglob("*")
            if path.is_file() and path.parent.name != "callheat-logs"
        }

    def train_profile(self) -> dict[Path, bytes]:
        self.assert_build_optimizes("--profile", "p", "--train", "./app", "--", "make")
        return self.take_snapshot()

    def test_other_files_stay(self):
        user_files = [self.write_file(name, "unrelated") for name in ("p/notes", "p/logs/a.log")]
        self.train_profile()
        user_files.append(self.write_file("p/counts/notes", "unrelated"))
        marker = self.write_file("p/counts/0123456789abcdef.lost", "")
        self.train_profile()
        self.assertFalse(marker.exists())
        self.assertEqual([path.read_text() for path in user_files], ["unrelated"] * 3)

    def test_foreign_counts_directory_is_refused(self):
        user_files = self.write_file("p/counts/notes", "unrelated")
        self.assert_build_fails("not part of a profile", "--profile", "p", "--train", "./app", "--",
                                "make", status=2)
        self.assertTrue(user_files.exists())

    def test_failed_steps_keep_the_earlier_profile(self):
        before = self.train_profile()
        self.assert_build_fails("train step failed with status 3", "--profile", "p", "--train",
                                "./app; exit 3", "--", "make")
        self.assertEqual(self.take_snapshot(), before)
        self.assert_build_fails("optimize step failed", "--profile", "p", "--train",
                                "./app; rm lib.c", "--", "make")
        self.assertEqual(self.take_snapshot(), before)

    def test_profile_in_a_directory_that_the_clean_step_wipes(self):
        wipe = ["--profile", "p", "--clean", "make clean; rm -rf p"]
        self.assert_build_optimizes(*wipe, "--train", "./app", "--", "make")
        before = self.take_snapshot()
        self.assertTrue(before)
        self.assert_build_fails("train step failed", *wipe, "--train", "false", "--", "make")
        self.assertEqual(self.take_snapshot(), before)

    def test_interrupt_ends_the_step_and_keeps_the_earlier_profile(self):
        before = self.train_profile()
        options = ["--profile", "p", "--train", "./app; touch started; sleep 30", "--", "make"]
        with subprocess.Popen([CALLHEAT, "build", *options], cwd=self.directory, env=self.env,
                              stderr=subprocess.PIPE, text=True) as tool:
            try:
                while not (self.directory / "started").exists() and tool.poll() is None:
                    time.sleep(0.02)
                self.assert_build_fails("another callheat build", *options)
            finally:
                tool.send_signal(signal.SIGTERM)
            self.assertIn("interrupted", tool.communicate(timeout=20)[1])
        self.assertEqual(tool.returncode, 1)
        self.assertEqual(self.take_snapshot(), before)
