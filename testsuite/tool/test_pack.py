"""A profile as input: packed profiles, builds without training, and the cache."""

from __future__ import annotations

import os
import re
import shutil
import struct
import time
from pathlib import Path

from cycle import FIXTURE, SOURCES, CycleTest
from projects import MAKEFILE, ProjectTest
from support import CALLHEAT, require_programs

SIGNATURE = b"callheat packed profile 1\n"


def make_zstd_frame(content: bytes, declared_size: int | None = None) -> bytes:
    """A frame with one uncompressed block."""
    size = len(content) if declared_size is None else declared_size
    return (struct.pack("<IBQ", 0xFD2FB528, 0xE0, size) +
            (len(content) << 3 | 1).to_bytes(3, "little") + content)


class PackedProfile(CycleTest):
    def test_every_reader_accepts_it(self):
        expected = self.run_training()
        self.run_tool("pack", "prof", "-o", "packed")
        self.assertEqual(self.read_profile_view("packed"), self.read_profile_view("prof"))
        self.run_tool("merge", "-o", "sum", "packed", "prof")
        self.assertEqual(sum(self.count_target_calls("sum").values()), 200000)
        self.assert_promotes(profile="packed")
        self.assertEqual(self.run_command("./app").stdout, expected)
        self.assertEqual(self.run_tool("report", "packed", "-o", "page.html").stderr, "")

    def test_bytes_depend_only_on_the_counts(self):
        shutil.copytree(FIXTURE, self.directory / "copy", copy_function=shutil.copyfile)
        self.write_file("copy/notes", "unrelated")
        for source, output in ((FIXTURE, "first"), ("copy", "second"), ("first", "third")):
            self.run_tool("pack", source, "-o", output)
            self.run_command("cmp", "first", output)
        self.assertEqual(self.count_target_calls("first"), self.count_target_calls(FIXTURE))

    def test_damage_is_named(self):
        self.run_tool("pack", FIXTURE, "-o", "packed")
        packed = (self.directory / "packed").read_bytes()
        for content, cause in ((b"", "not a profile directory or a packed profile"),
                               (packed[:-10], "truncated or damaged"),
                               (packed[:-1] + bytes([packed[-1] ^ 1]), "checksum"), (packed.replace(
                                   b"\n", b"\r\n"), "line ends were converted"), (packed.replace(
                                       b"profile 1", b"profile 9"), "unknown version"),
                               (SIGNATURE + make_zstd_frame(b"", 3 << 30),
                                "limit of 2 GiB"), (SIGNATURE + make_zstd_frame(b"", 1 << 30),
                                                    "limit of 1000 times"),
                               (SIGNATURE + make_zstd_frame(b"9 units/a.json\nx"),
                                "invalid member"),
                               (SIGNATURE + make_zstd_frame(b"1 ../units/a.json\nx"),
                                "invalid member")):
            with self.subTest(cause):
                (self.directory / "damaged").write_bytes(content)
                done = self.run_tool("flags", "use", "--profile", "damaged", status=1)
                self.assertRegex(done.stderr, f"damaged: .*{cause}")


class BuildWithoutTraining(ProjectTest):
    def setUp(self):
        super().setUp()
        self.write_file("Makefile", MAKEFILE)
        self.create_packed_profile("app.profile")

    def test_binary_is_reproducible_and_names_its_profile(self):
        self.assert_build_optimizes("--profile", "app.profile", "--min-match", "100", "--", "make")
        self.write_sources("other")
        self.run_tool("build", "--profile", "../trainer/callheat-profile", "--", "make", "-f",
                      "../Makefile", cwd="other",
                      env={"CALLHEAT_CACHE": str(self.directory / "second")})
        self.run_command("cmp", "app", "other/app")
        message = self.run_tool("pack", "app.profile", "-o", "copy").stderr
        profile_name = re.search("profile [0-9a-f]+", message)[0]
        note = f"{self.run_tool('--version').stdout.strip()}, {profile_name}"
        self.run_command("strip", "app")
        self.assertIn(note, self.run_command("readelf", "-p", ".note.callheat", "app").stdout)

    def test_profile_of_another_program_fails(self):
        self.write_file("other.c", "int other(int x) { return x; }\n")
        self.assert_build_fails("matches none of the 1 functions", "--profile", "app.profile", "--",
                                "gcc", "-O2", "-c", "other.c")

    def test_min_match_names_the_functions_that_differ(self):
        self.write_file("main.c", "int dispatch(int);\nint main(void) { return !dispatch(1); }\n")
        done = self.assert_build_fails("--min-match requires 90%", "--profile", "app.profile",
                                       "--min-match", "90", "--", "make")
        self.assertRegex(done.stderr, r"\n +[\d.]+%  main\n\Z")


class Cache(CycleTest):
    def list_builds(self) -> list[Path]:
        return sorted(self.directory.glob(".cache/callheat/callheat-build-*"))

    def test_optimized_build_writes_nothing_into_the_profile(self):
        self.run_training()
        before = self.run_command("ls", "-lR", "--full-time", "prof").stdout
        self.assert_promotes()
        self.assertEqual(self.run_command("ls", "-lR", "--full-time", "prof").stdout, before)

    def test_unused_entries_are_pruned(self):
        def get_entry(limit: int) -> Path:
            specs_flag = self.query_flags("use", "--set", f"limit={limit}", profile=str(FIXTURE))[0]
            return Path(specs_flag.partition("=")[2]).parent

        get_entry(1)
        reused, read_by_compiler = get_entry(2), get_entry(3)
        unrelated = self.write_file(".cache/callheat/unrelated/file", "")
        past = time.time() - 40 * 24 * 3600
        for path in self.directory.glob(".cache/**/*"):
            os.utime(path, (past, past))
        os.utime(read_by_compiler / "callheat.specs", (time.time(), past))
        self.assertEqual(get_entry(2), reused)
        self.assertEqual(self.list_builds(), sorted([reused, read_by_compiler]))
        self.assertTrue(unrelated.exists())

    def test_file_size_limit_leaves_no_partial_file(self):
        done = self.run_command("sh", "-c", 'ulimit -f 1; "$0" flags use --profile "$1"', CALLHEAT,
                                FIXTURE, status=1)
        self.assertIn("File too large", done.stderr)
        self.assertEqual(list(self.directory.glob(".cache/callheat/*")), [])

    @require_programs("fakeroot")
    def test_fakeroot_without_a_home_uses_the_real_users_directory(self):
        env = {
            "XDG_CACHE_HOME": "",
            "HOME": str(self.directory / "absent"),
            "TMPDIR": str(self.directory)
        }
        # The faked user differs from the real one, even if that is root.
        flags = self.run_command("fakeroot", "env", "FAKEROOTUID=12345", "FAKEROOTEUID=12345",
                                 CALLHEAT, "flags", "use", "--profile", FIXTURE,
                                 env=env).stdout.split()
        self.assertIn(f"{self.directory}/callheat-{os.geteuid()}/", flags[0])
        self.assertFalse((self.directory / "absent").exists())
        self.run_command(self.cc, "-O2", *flags, *SOURCES)
