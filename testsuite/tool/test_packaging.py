"""The debhelper add-on, the RPM macros and the CMake module."""

from __future__ import annotations

import os
import shutil

from projects import CMAKE, MAKEFILE, ProjectTest
from support import CALLHEAT, ROOT, require_programs

SHARE = ROOT / "share"

# Compiles again in every step, as a build with a version stamp does.
ALWAYS_REBUILDING_MAKEFILE = """
    app: always
    \tgcc -O2 main.c lib.c -o app
    always:
    check: app
    \t./app
    install: app
    \tinstall -D app $(DESTDIR)/usr/bin/app
"""


class PackagingTest(ProjectTest):
    def setUp(self):
        super().setUp()
        self.env["PATH"] = f"{CALLHEAT.parent}{os.pathsep}{self.env['PATH']}"


@require_programs("cmake")
class CMake(PackagingTest):
    def build_stage(self, stage: str, *options: str) -> str:
        self.run_command("cmake", "-B", "out", f"-DCALLHEAT_STAGE={stage}",
                         f"-DCMAKE_PREFIX_PATH={ROOT}", *options)
        output = self.run_command("cmake", "--build", "out", "--verbose").stdout
        self.run_command("out/app")
        return output

    def test_targets_with_different_settings_and_a_specs_file_of_the_project(self):
        specs = self.write_file("project.specs",
                                "%rename cc1 project_cc1\n\n*cc1:\n%(project_cc1) -g\n")
        self.write_file(
            "CMakeLists.txt", CMAKE + f"""
            find_package(Callheat REQUIRED)
            callheat_optimize(tiny)
            callheat_optimize(app SET peel=off)
            target_compile_options(tiny PRIVATE -specs={specs})
        """)
        self.build_stage("off")
        self.assertFalse(self.is_promoted("out/app"))
        self.build_stage("generate")
        self.run_tool("pack", "out/callheat-profile", "-o", "app.profile")
        self.build_stage("use")
        self.assert_optimized("out/app")
        self.assertIn(".debug_info", self.run_command("objdump", "-h", "out/app").stdout)
        shutil.rmtree(self.directory / "out/callheat-profile")
        self.build_stage("use", "-DCALLHEAT_PROFILE=app.profile")
        shutil.rmtree(self.directory / ".cache/callheat")
        self.run_command("cmake", "--build", "out", "--clean-first")
        self.assert_optimized("out/app")


@require_programs("dh")
class Debhelper(PackagingTest):
    def write_rules(self, rules: str = "", dh_options: str = "") -> None:
        self.write_debian_package(f"%:\n\tdh $@ --with callheat {dh_options}\n{rules}")

    def run_rules(self, *arguments: str, build_options: str = "") -> str:
        env = {"PERL5LIB": str(SHARE / "perl5"), "DEB_BUILD_OPTIONS": build_options}
        return self.run_command("debian/rules", *arguments, cwd="tiny", env=env).stdout

    def test_trains_on_the_tests_in_spite_of_nocheck(self):
        self.write_rules()
        self.assertIn("promoted", self.run_rules("build", build_options="nocheck"))
        self.assert_optimized("tiny/app")

    def test_overrides_get_the_options_of_dh_and_hooks_run(self):
        self.write_rules(
            "execute_before_dh_auto_build:\n\tcp main.c lib.c src\n"
            "override_dh_auto_build:\n\tdh_auto_build -- CFLAGS='-O2 -g'\n"
            "execute_after_dh_auto_build:\n\ttouch input\n"
            "override_dh_auto_test:\n"
            "override_dh_callheat:\n\tdh_callheat -- --train 'src/app <input'\n",
            dh_options="--sourcedirectory=src")
        (self.directory / "tiny/src").mkdir()
        (self.directory / "tiny/Makefile").rename(self.directory / "tiny/src/Makefile")
        self.run_rules("build")
        self.assert_optimized("tiny/src/app")
        self.assertIn(".debug_info", self.run_command("objdump", "-h", "tiny/src/app").stdout)

    def test_packed_profile_reaches_steps_that_compile_again(self):
        self.write_rules("override_dh_auto_test:\n\t$(MAKE) install DESTDIR=installed\n")
        self.write_file("tiny/Makefile", ALWAYS_REBUILDING_MAKEFILE)
        self.create_packed_profile("tiny/debian/callheat.profile")
        self.run_rules("build")
        self.assert_optimized("tiny/installed/usr/bin/app")
        self.assertFalse((self.directory / "tiny/debian/.debhelper/callheat").exists())

    def test_can_be_turned_off(self):
        self.write_rules()
        self.assertIn("without a profile", self.run_rules("build", build_options="nopgo"))
        self.assertFalse(self.is_promoted("tiny/app"))


@require_programs("rpmbuild")
class Rpm(PackagingTest):
    def build_package(self, definition: str, command: str, *options: str) -> str:
        self.write_file(
            "project.macros", "%one_command \\\n  make app\n"
            "%two_commands \\\n  echo 'first' >marker \\\n  make app\n")
        self.write_file(
            "app.spec", f"""
            Name: app
            Version: 1
            Release: 1
            Summary: test
            License: MIT
            %description
            %build
            %global {definition}
            %callheat_build {command}
            %install
            make install DESTDIR=installed
        """)
        definitions = [
            f"--define={name} {self.directory}" for name in ("_topdir", "_builddir", "_tmppath")
        ]
        return self.run_command("rpmbuild", "-bi", "--load", SHARE / "callheat/macros.callheat",
                                "--load", "project.macros", "--define=__spec_install_post :",
                                *definitions, *options, "app.spec").stdout

    def test_multiline_macro_and_an_install_step_that_compiles_again(self):
        self.write_file("Makefile", ALWAYS_REBUILDING_MAKEFILE)
        self.build_package("callheat_train ./app 'an argument'", "%two_commands")
        self.assertEqual((self.directory / "marker").read_text(), "first\n")
        self.assert_optimized("installed/usr/bin/app")

    def test_packed_profile_and_without_callheat(self):
        self.write_file("Makefile", MAKEFILE + "    install:\n")
        self.create_packed_profile("app.profile")
        self.build_package("callheat_profile app.profile", "%one_command", "--without", "callheat")
        self.assertFalse(self.is_promoted("app"))
        self.build_package("callheat_profile app.profile", "%one_command")
        self.assert_optimized("app")
