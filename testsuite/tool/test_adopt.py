"""callheat adopt around builds that have their own PGO steps."""

from __future__ import annotations

from projects import MAKEFILE, ProjectTest
from support import require_programs

# The shape of CPython's build: recursive make, stamp files, a clean step that keeps the profile,
# the use flag on compile lines only, and a further link afterwards.
STAMPED_MAKEFILE = """
    CFLAGS = -O2 -Werror $(LTO) $(PROFILE_CFLAGS)
    all: run-stamp
    \trm -f app *.o
    \t$(MAKE) app PROFILE_CFLAGS='-fprofile-use -fprofile-correction'
    run-stamp:
    \t$(MAKE) app PROFILE_CFLAGS=-fprofile-generate LDFLAGS=$(GENERATE_LDFLAGS)
    \t$(TRAIN)
    \ttouch $@
    app: main.o lib.o
    \t$(CC) -O2 $(LTO) -rdynamic $^ $(LDFLAGS) -o $@
    GENERATE_LDFLAGS = -fprofile-generate
    TRAIN = ./app
"""


class Adopt(ProjectTest):
    def setUp(self):
        super().setUp()
        self.write_file("Makefile", STAMPED_MAKEFILE)

    def test_second_run_skips_training_and_reuses_the_profile(self):
        self.assert_build_optimizes("--", "make", "GENERATE_LDFLAGS=-lgcov", command="adopt")
        self.assertIn("hot_target", self.run_tool("show", "callheat-profile").stdout)
        done = self.assert_build_optimizes("--", "make", command="adopt")
        self.assertNotIn("-fprofile-generate", done.stderr)

    def test_lto_link_without_a_profile_flag_gets_the_plugin(self):
        done = self.run_tool("adopt", "--", "make", "-j2", "LTO=-flto -v")
        self.assertIn("calls: promoted 1 of 1", done.stdout)
        self.assertRegex(done.stderr.rpartition("-rdynamic main.o lib.o")[2], "lto1 .*-fplugin=")
        self.run_command("./app")

    def test_two_programs_with_profile_directories_and_response_files(self):
        self.write_file("second.c",
                        (self.directory / "lib.c").read_text().replace("12345", "x * x"))
        self.write_file("flags", "-O2 '-fprofile-use=my data'")
        script = """for library in lib second; do
                      gcc -O2 -fprofile-generate='my data' main.c $library.c -o $library
                      ./$library
                      find 'my data' -name '*.gcda' -print -delete | grep .
                      gcc @flags -Werror main.c $library.c -o $library
                    done"""
        self.run_tool("adopt", "--", "sh", "-ec", script)
        self.assert_optimized("lib")
        self.assert_optimized("second")

    @require_programs("meson", "ninja")
    def test_meson_b_pgo(self):
        self.write_file("meson.build",
                        "project('tiny', 'c')\nexecutable('app', 'main.c', 'lib.c')\n")
        script = ("meson setup out --optimization=2 --werror -Db_pgo=generate; ninja -C out;"
                  "out/app; meson configure out -Db_pgo=use; ninja -C out")
        self.assert_build_optimizes("--", "sh", "-ec", script, command="adopt", binary="out/app")

    def test_incomplete_flows_fail(self):
        self.assert_build_fails("without a profile", "--", "make", "TRAIN=true", command="adopt")
        self.assert_build_fails("never with -fprofile-use", "--", "gcc", "-fprofile-generate", "-c",
                                "lib.c", command="adopt")
        self.write_file("Makefile", MAKEFILE)
        self.assert_build_fails("use `callheat build`", "--", "make", "-B", command="adopt")
