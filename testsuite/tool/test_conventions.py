"""The manual page, the completions, and the files that install and package callheat."""

from __future__ import annotations

import re
import shutil

from support import CALLHEAT, ROOT, ToolTest, require_programs

SHARE = ROOT / "share"
MANUAL = SHARE / "man/man1/callheat.1"
BASH_COMPLETION = SHARE / "bash-completion/completions/callheat"
ZSH_COMPLETION = SHARE / "zsh/site-functions/_callheat"


class Reference(ToolTest):
    def list_subcommands(self, *command: str) -> list[str]:
        listing = self.run_tool(*command, "--help").stdout.partition("Subcommands:\n")[2]
        return re.findall(r"(?m)^  ([a-z]+) ", listing.partition("\n\n")[0])

    def list_options(self, *command: str) -> set[str]:
        """The first spelling of each option of `command` and of its own subcommands."""
        usage = self.run_tool(*command, "--help").stdout
        options = set(re.findall(r"(?m)^  (--?[a-z][-a-z]*)", usage)) - {"-h"}
        return options.union(*(self.list_options(*command, name)
                               for name in self.list_subcommands(*command)))

    def test_manual_and_completions_have_the_options_of_each_command(self):
        manual = MANUAL.read_text().replace("\\-", "-")
        synopsis, _, descriptions = manual.partition(".SH DESCRIPTION")
        subcommands = self.list_subcommands()
        self.assertIn("build", subcommands)
        for name in subcommands:
            patterns = {
                synopsis: rf'(?s)\.SY "callheat {name}\b.*?(?=\.SY|\.YS)',
                BASH_COMPLETION.read_text(): rf"(?m)^    {name}\) options=.*",
                ZSH_COMPLETION.read_text(): rf"(?ms)^  {name}\).*?;;"
            }
            expected = self.list_options(name)
            for text, pattern in patterns.items():
                with self.subTest(pattern):
                    sections = re.findall(pattern, text)
                    self.assertTrue(sections)
                    listed = re.findall(r"(?<![-\w/])(--[a-z][-a-z]*|-o)\b", " ".join(sections))
                    self.assertEqual(set(listed), expected)
            for word in (name, *expected):
                self.assertRegex(descriptions, rf"(?m)^\.TP\n\.BI? {word}( |$)")

    @require_programs("man")
    def test_manual_renders_without_warnings(self):
        page = self.run_command("man", "--warnings", "-l", MANUAL)
        self.assertEqual(page.stderr, "")
        self.assertIn("EXIT STATUS", page.stdout)

    @require_programs("dpkg-parsechangelog")
    def test_versions_agree(self):
        version = self.run_command("dpkg-parsechangelog", "-SVersion", cwd=ROOT).stdout.strip()
        self.assertIn(version, self.run_tool("--version").stdout)
        self.assertIn(f"callheat {version}", MANUAL.read_text())

    @require_programs("shellcheck")
    def test_shell_scripts(self):
        self.run_command("shellcheck", BASH_COMPLETION, SHARE / "callheat/debhelper/dh_callheat",
                         ROOT / "debian/tests/plugin", ROOT / "debian/tests/cycle")


class Completion(ToolTest):
    def list_completions(self, *words: str) -> list[str]:
        script = ('source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _callheat;'
                  'printf "%s\\n" "${COMPREPLY[@]}"')
        return self.run_command("bash", "-c", script, BASH_COMPLETION, CALLHEAT,
                                *words).stdout.splitlines()

    def test_bash(self):
        self.write_file("my profile/file", "")
        self.assertEqual(self.list_completions("b"), ["build"])
        self.assertEqual(self.list_completions("flags", ""), ["generate", "use"])
        self.assertEqual(self.list_completions("build", "--t"), ["--train"])
        self.assertEqual(self.list_completions("show", "m"), ["my profile"])
        self.assertIn("make", self.list_completions("build", "--", "mak"))

    def test_bash_offers_the_plugin_options(self):
        keys = self.run_tool("options", "--keys").stdout.split()
        self.assertEqual(self.list_completions("build", "--set", ""), [f"{key}=" for key in keys])

    @require_programs("zsh")
    def test_zsh_parses(self):
        self.run_command("zsh", "-n", ZSH_COMPLETION)


class Installation(ToolTest):
    """Runs the scripts against mocks of the compiler and of Debian's tools."""
    def mock_system(self, version: str, is_packaged: bool, has_headers: bool = True) -> None:
        plugin_directory = self.write_file("gcc/plugin/include/other.h", "").parents[1]
        if has_headers:
            self.write_file("gcc/plugin/include/gcc-plugin.h", "")
        mocks = {
            "gcc": f"""case $1 in
                         -dump*) echo {version} ;;
                         -print-*) echo {plugin_directory} ;;
                         -E) echo {version.split('.')[0]} __clang__ ;;
                       esac""",
            "dpkg-query": f"""case $* in
                                -S*) {"echo gcc-16" if is_packaged else "exit 1"} ;;
                                *-plugin-dev | *libmpc-dev) ;;
                                *) echo installed ;;
                              esac""",
            "apt-get": f'echo "$@" >>{self.directory}/apt.log',
            "sudo": 'exec "$@"'
        }
        for name, script in mocks.items():
            self.write_file(f"bin/{name}", f"#!/bin/sh\n{script}\n", executable=True)
        self.env["PATH"] = f"{self.directory}/bin:{self.env['PATH']}"
        self.env.pop("TARGET_GCC", None)

    def install_build_packages(self) -> list[str]:
        self.run_command(ROOT / "scripts/install-packages", "build")
        return (self.directory /
                "apt.log").read_text().partition("--no-install-recommends")[2].split()

    def get_package_relations(self) -> str:
        shutil.copytree(ROOT / "debian", self.directory / "debian",
                        ignore=shutil.ignore_patterns(".*"))
        commands = self.run_command("make", "-nf", "debian/rules", "override_dh_gencontrol").stdout
        return re.search("Depends=(.*)'", commands)[1]

    def test_gcc_with_its_own_plugin_headers(self):
        self.mock_system("16.2.0", is_packaged=False)
        self.assertEqual(self.install_build_packages(), ["libmpc-dev"])
        self.assertEqual(self.get_package_relations(), "")

    def test_gcc_from_debian(self):
        self.mock_system("16.2.0", is_packaged=True, has_headers=False)
        self.assertEqual(self.install_build_packages(), ["gcc-16-plugin-dev", "libmpc-dev"])
        self.assertEqual(self.get_package_relations(),
                         "gcc, gcc-16 (>= 16.2.0), gcc-16 (<< 16.2.0.0~)")

    def test_older_gcc_installs_nothing(self):
        self.mock_system("15.2.0", is_packaged=True)
        done = self.run_command(ROOT / "scripts/install-packages", "build", status=1)
        self.assertEqual(done.stderr, "error: 'gcc' is GCC 15; callheat requires GCC 16 or later\n")
        self.assertFalse((self.directory / "apt.log").exists())
