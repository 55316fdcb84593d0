"""A tiny program with one hot indirect call, and ways to build it."""

from __future__ import annotations

from pathlib import Path

from support import ToolTest

LIBRARY = """
    static int hot_target(int x) { return x + 12345; }
    static int cold_target(int x) { return x ^ 1; }
    int (*volatile table[])(int) = {hot_target, cold_target};
    int dispatch(int i) { return table[i % 1000 == 999](i) + 1; }
"""

MAIN = """
    int dispatch(int);
    int main(void) {
      unsigned sum = 0;
      for (int i = 0; i < 200000; i++)
        sum += dispatch(i);
      return sum == 0;
    }
"""

MAKEFILE = """
    CC = gcc
    CFLAGS = -O2
    app: main.o lib.o
    \t$(CC) -o $@ main.o lib.o
    clean:
    \trm -f app *.o
"""

CMAKE = """
    cmake_minimum_required(VERSION 4.4)
    project(tiny C)
    add_compile_options(-O2)
    add_library(tiny STATIC lib.c)
    add_executable(app main.c)
    target_link_libraries(app PRIVATE tiny)
"""


class ProjectTest(ToolTest):
    """Starts with the program's sources in `self.directory`."""
    def setUp(self) -> None:
        super().setUp()
        self.write_sources(".")

    def write_sources(self, directory: str) -> None:
        self.write_file(f"{directory}/lib.c", LIBRARY)
        self.write_file(f"{directory}/main.c", MAIN)

    def write_debian_package(self, rules: str) -> None:
        """A source package in tiny/, whose build runs the program as its test."""
        self.write_sources("tiny")
        self.write_file("tiny/Makefile", MAKEFILE + "    check: app\n    \t./app\n")
        self.write_file("tiny/debian/rules", "#!/usr/bin/make -f\n" + rules, executable=True)
        self.write_file(
            "tiny/debian/control", """
            Source: tiny
            Maintainer: Test <test@example.invalid>
            Build-Depends: debhelper-compat (= 13)
            Rules-Requires-Root: no

            Package: tiny
            Architecture: any
            Description: test
        """)
        self.write_file(
            "tiny/debian/changelog", """
            tiny (1) unstable; urgency=low

              * Test.

             -- Test <test@example.invalid>  Mon, 01 Jan 2024 00:00:00 +0000
        """)

    def is_promoted(self, binary: str | Path) -> bool:
        """Whether the hot target is inlined into its caller or called directly."""
        code = self.run_command("objdump", "--disassemble=dispatch", binary).stdout
        self.assertIn("<dispatch>:", code)
        return "<hot_target" in code

    def assert_optimized(self, binary: str | Path) -> None:
        self.assertNotRegex(
            self.run_command("objdump", "-ht", binary).stdout, "__gcov|callheat_counter_")
        self.assertTrue(self.is_promoted(binary), f"{binary} has no guard for the hot target")

    def create_empty_dpkg_database(self) -> Path:
        """Spares dpkg-genbuildinfo the seconds it takes to read the real one."""
        return self.write_file("dpkg/status", "").parent

    def create_packed_profile(self, name: str) -> Path:
        """Train the program in a directory of its own, and pack its profile as `name`."""
        self.write_sources("trainer")
        self.run_tool("build", "--train", "./app", "--", "gcc", "-O2", "main.c", "lib.c", "-o",
                      "app", cwd="trainer")
        self.run_tool("pack", "trainer/callheat-profile", "-o", name)
        return self.directory / name

    def assert_build_optimizes(self, *arguments: str | Path, binary: str = "app",
                               command: str = "build", **options):
        done = self.run_tool(command, *arguments, **options)
        self.assertIn("calls: promoted 1 of", done.stdout)
        self.assert_optimized(binary)
        return done

    def assert_build_fails(self, message: str, *arguments: str | Path, status: int = 1,
                           command: str = "build", **options):
        done = self.run_tool(command, *arguments, status=status, **options)
        self.assertIn(message, done.stderr)
        self.assertEqual(done.stdout, "")
        return done
