"""Profiles that are moved, stale, merged or damaged."""

from __future__ import annotations

import json
import os
import re
import shutil

from cycle import FIXTURE, SOURCES, CycleTest, read_profile_files, find_promoted_targets
from support import CALLHEAT


class Moved(CycleTest):
    def test_archived_and_used_in_another_directory(self):
        expected = self.run_training(heap=True)
        original_remarks = self.build_optimized(heap=True)
        self.assertIn("callheat: hinted", original_remarks)
        self.write_sources("far/away")
        self.run_command("tar", "cf", "prof.tar", "-C", "prof", "counts", "units")
        shutil.rmtree(self.directory / "prof")
        self.run_command("tar", "xf", "prof.tar", "-C", "far")
        self.assertEqual(self.build_optimized(profile="far", cwd="far/away", heap=True),
                         original_remarks)
        self.assertEqual(self.run_command("far/away/app").stdout, expected)

    def test_profile_that_cannot_be_written(self):
        self.run_training()
        files = sorted((self.directory / "prof").rglob("*"))
        self.run_command("chmod", "-R", "a-w", "prof")
        self.addCleanup(self.run_command, "chmod", "-R", "u+w", "prof")
        self.assert_promotes()
        # Modes do not stop root.
        self.assertEqual(sorted((self.directory / "prof").rglob("*")), files)

    def test_training_writes_where_the_environment_says(self):
        self.run_training()
        self.run_command("./trainer", env={"CALLHEAT_PROFILE": "other"})
        self.assertEqual(self.count_target_calls("other"), self.count_target_calls("prof"))

    def assert_reproducible(self, *extra: str):
        self.run_training(*extra, heap=True)
        for directory in ("one", "the/other"):
            self.write_sources(directory)
            shutil.copytree(self.directory / "prof", self.directory / directory / "prof")
            gcc = [
                self.cc, "-O2", "-g", f"-ffile-prefix-map={self.directory / directory}=.", *extra,
                *self.query_flags("use", "--heap", profile=f"{directory}/prof")
            ]
            self.run_command(*gcc, "-c", *SOURCES, cwd=directory)
            self.run_command(*gcc, "main.o", "steps.o", "-o", "app", cwd=directory)
        # GCC itself writes the directory into an LTO object.
        for name in ("app", ) if extra else ("main.o", "steps.o", "app"):
            self.run_command("cmp", f"one/{name}", f"the/other/{name}")

    def test_two_directories_give_the_same_bytes(self):
        self.assert_reproducible()

    def test_two_directories_give_the_same_bytes_with_lto(self):
        self.assert_reproducible("-flto")


class Stale(CycleTest):
    def test_moved_lines_and_one_changed_function(self):
        self.run_training()
        for name in SOURCES:
            self.write_file(name, "/* More\n   lines.  */\n" + (self.directory / name).read_text())
        self.edit_file("steps.c", "  switch", "  if (x == 77)\n    return 0;\n  switch")
        messages = self.build_optimized("-Wall", "-Wextra", "-Werror", "-save-temps")
        self.assertEqual(find_promoted_targets(messages), self.ALL_TARGETS)
        self.assertRegex(messages, r"still applies to 3 of the 4 functions .* in part to 1 more")
        self.assertRegex(
            self.run_command("objdump", "-t", "app-steps.o").stdout, r"\.text\.hot\s.* shuffle\n")

    def test_profile_of_another_program_is_reported(self):
        self.write_file("other.c", "int main(void) { return 0; }\n")
        self.run_training(sources=("other.c", ))
        messages = self.build_optimized("-Wall", "-Werror")
        self.assertIn("matches none", messages)
        self.assertEqual(find_promoted_targets(messages), set())

    def test_scrambled_profile_keeps_the_results(self):
        scramble = os.environ.get("CALLHEAT_SCRAMBLE")
        if not scramble:
            self.skipTest("needs CALLHEAT_SCRAMBLE")
        expected = self.run_training(heap=True)
        for seed in "123":
            before = read_profile_files(self.directory / "prof")
            self.run_command(scramble, "prof", seed)
            self.assertNotEqual(read_profile_files(self.directory / "prof"), before)
            self.assertEqual(self.run_tool("show", "prof").stderr, "")
            self.build_optimized("-fchecking", heap=True)
            self.assertEqual(self.run_command("./app").stdout, expected)

    def test_impossible_counts_stay_within_the_range_of_gcc(self):
        scramble = os.environ.get("CALLHEAT_SCRAMBLE")
        if not scramble:
            self.skipTest("needs CALLHEAT_SCRAMBLE")
        self.write_file("split.c", (FIXTURE.parent / "split.c").read_text())
        self.run_training(sources=("split.c", ), profile="trained")
        for seed in range(1, 75, 3):
            shutil.copytree(self.directory / "trained", self.directory / str(seed))
            self.run_command(scramble, str(seed), str(seed))
            self.run_command(self.cc, "-O2", "-fchecking",
                             *self.query_flags("use", profile=str(seed)), "-c", "split.c",
                             "-fdump-ipa-profile_estimate=histogram")
            counts = re.findall(r"(?m)^ +(\d+): time", (self.directory / "histogram").read_text())
            self.assertLessEqual(max(map(int, counts)), 2**50, f"seed {seed}")


class Merged(CycleTest):
    def test_weights_apply_to_every_kind_of_data(self):
        self.run_tool("merge", "-o", "sum", "--weights", "2,3", FIXTURE, FIXTURE)
        once, total = self.read_profile_view(FIXTURE), self.read_profile_view("sum")
        for kind, field in (("calls", "count"), ("calls", "mispredictions"), ("switches", "count"),
                            ("contexts", "bytes"), ("contexts", "accesses")):
            self.assertEqual([row[field] * 5 for row in once[kind]],
                             [row[field] for row in total[kind]])
        for field in ("temperature", "mean_live_bytes"):
            self.assertEqual([row[field] for row in once["contexts"]],
                             [row[field] for row in total["contexts"]])

    def test_huge_weights_leave_the_same_code_hot_under_lto(self):
        def hot_percent() -> int:
            self.assert_promotes("-flto", "-fdump-ipa-profile_estimate")
            dump = next(self.directory.glob("app.wpa.*.profile_estimate")).read_text()
            return int(re.search(r"Determined min count: .* Size:(\d+)", dump)[1])

        expected = self.run_training()
        unweighted = hot_percent()
        for weight in ("40000", "60000"):
            self.run_tool("merge", "-o", "prof", "--weights", weight, "prof")
        self.assertAlmostEqual(hot_percent(), unweighted, delta=8)
        self.assertEqual(self.run_command("./app").stdout, expected)

    def test_one_long_call_stays_counted_beside_huge_weights(self):
        self.write_file(
            "once.c", """
            volatile long sink;
            __attribute__((noipa)) void once(void) { for (int i = 0; i < 1000000; i++) sink++; }
            int main(int argc, char **argv) {
              if (argc > 1) once();
              for (int i = 0; i < 1000000; i++) sink++;
            }""")
        self.run_training(sources=("once.c", ))
        for weight in ("10000", "10000"):
            self.run_tool("merge", "-o", "prof", "--weights", weight, "prof")
        self.run_command("./trainer", "once")
        self.build_optimized("-fdump-ipa-whole-program=dump", sources=("once.c", ))
        body = (self.directory / "dump").read_text().partition("void once ()\n{")[2]
        entry, loop = map(int, re.findall(r"\[count: (\d+)", body)[:2])
        self.assertEqual(entry, 1)
        self.assertTrue(1 < loop < 1000000, loop)

    def test_unlike_builds_in_either_order(self):
        self.run_training(profile="a")
        self.edit_file("steps.c", "  switch", "  if (x == 77)\n    return 0;\n  switch")
        self.run_training(profile="b")
        self.assertRegex(
            self.run_tool("merge", "-o", "ab", "a", "b").stderr, "unlike builds.*shuffle")
        self.run_tool("merge", "-o", "ba", "b", "a")
        self.assertEqual(read_profile_files(self.directory / "ab"),
                         read_profile_files(self.directory / "ba"))
        self.assertEqual(self.count_target_calls("ab")["up"], 100000)
        self.assertEqual(len(self.read_profile_view("ab")["switches"]), 2)
        self.assert_promotes(profile="ab")

    def test_output_may_be_an_input(self):
        shutil.copytree(FIXTURE, self.directory / "sum")
        self.run_tool("merge", "-o", "sum", "sum", FIXTURE)
        self.assertEqual(self.count_target_calls("sum")["up"], 100000)

    def test_merge_that_dies_while_writing_leaves_the_old_output(self):
        self.run_tool("merge", "-o", "sum", FIXTURE)
        before = read_profile_files(self.directory / "sum")
        done = self.run_command("sh", "-c", 'ulimit -c 0; ulimit -f 1; exec "$@"', "sh", CALLHEAT,
                                "merge", "-o", "sum", FIXTURE, FIXTURE, status=None)
        self.assertNotEqual(done.returncode, 0)
        self.assertEqual(read_profile_files(self.directory / "sum"), before)

    def test_files_of_the_user_are_not_replaced(self):
        notes = self.write_file("sum/counts/notes.txt", "mine")
        self.assertIn("notes.txt", self.run_tool("merge", "-o", "sum", FIXTURE, status=1).stderr)
        self.assertTrue(notes.exists())


class Damaged(CycleTest):
    DAMAGE = {
        "empty": (lambda data: b"", "empty"),
        "truncated": (lambda data: data[:len(data) // 2], "truncated"),
        "foreign": (lambda data: b"\x7fELF" + bytes(99), "not a callheat|damaged"),
        "flipped": (lambda data: data[:60] + bytes([data[60] ^ 1]) + data[61:], "damaged"),
        "newer": (lambda data: data[:8] + b"\x7f" + data[9:], "version|damaged"),
        "huge": (lambda data: data[:16] + b"\xff" * 8 + data[24:], "truncated"),
    }

    def assert_damage_is_named(self, pattern: str):
        for name, (damage, cause) in self.DAMAGE.items():
            with self.subTest(name):
                shutil.copytree(FIXTURE, self.directory / name)
                damaged_file = min((self.directory / name).glob(pattern))
                damaged_file.write_bytes(damage(damaged_file.read_bytes()))
                message = f"{damaged_file.name}: .*({cause})"
                self.assertRegex(self.run_tool("flags", "use", "--profile", name).stderr, message)
                self.assertRegex(
                    self.run_tool("merge", "-o", "sum", name, status=1).stderr, message)
                self.assertIn(self.run_tool("show", name, status=None).returncode, (0, 1))
        self.assertEqual(read_profile_files(self.directory / "sum"), {})

    def test_counts(self):
        self.assert_damage_is_named("counts/*.counts")

    def test_index(self):
        self.assert_damage_is_named("units/*.json")

    def test_pipe_does_not_hang(self):
        shutil.copytree(FIXTURE, self.directory / "prof")
        os.mkfifo(self.directory / "prof/counts/pipe.counts")
        self.assertIn("pipe.counts", self.run_tool("show", "prof").stderr)

    def test_build_goes_on_with_the_rest(self):
        self.run_training()
        self.write_file("prof/counts/bad.counts", "nonsense")
        self.assert_promotes("-Werror")


class Limits(CycleTest):
    def test_values_beyond_the_reserved_records_are_all_counted(self):
        cases = " ".join(f"case {index}: sink += {index * index}; sink; break;" if index %
                         2 else f"case {index}: sink ^= {index + 7}; break;" for index in range(6))
        self.write_file(
            "wide.c", "\n".join([
                "volatile int sink;",
                *(f"__attribute__((noipa)) void f{n}(int i) {{ switch (i) {{ {cases} }} }}"
                  for n in range(12)), "int main(void) {",
                *(f"  for (int i = 0; i < 1100; i++) f{n}(i);" for n in range(12)), "}"
            ]))
        self.run_training(sources=("wide.c", ))
        self.assertEqual(self.run_command("./trainer").stderr, "")
        self.assertEqual(self.read_profile_view()["totals"]["switches"], {
            "sites": 12,
            "executions": 26400
        })

    def test_sized_free_ends_a_lifetime(self):
        self.write_file(
            "sized.c", """
            void free_sized(void *, unsigned long), *volatile block;
            int main(void) {
              for (int i = 0; i < 1000; i++) free_sized(block = __builtin_malloc(64), 64);
            }""")
        self.write_file("leak.c", "void free_sized(void *, unsigned long) {}")
        self.run_training(sources=("sized.c", "leak.c"), heap=True)
        (context, ) = self.read_profile_view()["contexts"]
        self.assertLess(context["mean_live_bytes"], 100)


class SeveralBuilds(CycleTest):
    def test_long_run_of_another_program_leaves_sites_hot(self):
        self.write_file(
            "stress.c", """
            static int next(int x) { return x + 1; }
            int (*volatile step)(int) = next;
            int main(void) { for (int i = 0; i < 100000; i = step(i)); }""")
        self.run_training(sources=("stress.c", ))
        self.run_tool("merge", "-o", "prof", "--weights", "10000", "prof")
        self.run_training()
        self.assert_promotes()

    def test_callee_that_training_inlined_is_not_cold_with_fpic(self):
        self.write_file(
            "twin.c", """
            volatile int sink;
            void advance(void) { sink++; }
            int main(void) { for (int i = 0; i < 100000; i++) advance(); }""")
        self.run_training(sources=("twin.c", ))
        self.build_optimized("-c", "-fPIC", "-fdump-ipa-whole-program=dump", sources=("twin.c", ))
        self.assertRegex(self.run_command("objdump", "-t", "app").stdout, r"\.text\s.* advance\n")
        self.assertRegex((self.directory / "dump").read_text(), r"\[count: 100000\]:\n *advance")

    def test_profile_of_release_0_1_still_promotes(self):
        shutil.copytree(FIXTURE.parent / "v1-gcc-16", self.directory / "prof")
        messages = self.build_optimized(heap=True)
        self.assertEqual(find_promoted_targets(messages), self.ALL_TARGETS)
        self.assertIn("callheat: hinted", messages)
        self.assertNotIn("the profile", messages)
        self.run_training()
        self.assertEqual(self.count_target_calls()["up"], 100000)

    def test_live_profile_of_release_0_3_still_promotes(self):
        shutil.copytree(FIXTURE.parent / "v2", self.directory / "prof")
        self.assertEqual(self.count_target_calls()["up"], 50000)
        messages = self.build_optimized(heap=True)
        self.assertEqual(find_promoted_targets(messages), self.ALL_TARGETS)
        self.assertIn("callheat: hinted", messages)
        self.assertNotIn("the profile", messages)

    def test_sites_of_later_releases_leave_the_stored_ordinals_unchanged(self):
        self.edit_file(
            "main.c", "  return steps[", """  if (i & 4)
    x = x * 3 + 1;
  x += __builtin_strchr("abc", i) != 0;
  return steps[""")
        self.run_training()
        kinds = [[site[0] for site in function[4]]
                 for path in (self.directory / "prof/units").iterdir()
                 for function in json.loads(path.read_text())[3] if function[0][1] == "dispatch"]
        indirect_call, library_call, branch = 1, 4, 7
        self.assertEqual(kinds, [[indirect_call, branch, library_call]])

    def test_profile_of_gcc_12_applies_to_the_functions_that_match(self):
        shutil.copytree(FIXTURE, self.directory / "prof")
        self.edit_file("steps.c", "  switch", "  if (x == 77)\n    return 0;\n  switch")
        messages = self.build_optimized("-Werror")
        self.assertEqual(find_promoted_targets(messages), self.ALL_TARGETS)
        self.assertIn("still applies to 3 of the 4 functions", messages)
        self.run_tool("report", "prof", "-o", "report.html")
