"""Sampled profiles, from the file to the promoted call."""

from __future__ import annotations

import re
import shlex
from pathlib import Path

from cycle import FIXTURE, CycleTest, find_promoted_targets
from support import CALLHEAT, ROOT

SAMPLES = ROOT / "testsuite/profiles/samples"

# The call is one line below its function's name.
CALLER = """
    extern {result} (*volatile chosen)(int);
    __attribute__((noipa)) {result} run(int x) {{
      return chosen(x) + 1;
    }}
    int main(void) {{ return run(1) != 3; }}
"""
TARGETS = """
    int up(int x) {{ return x + 1; }}
    int down(int x) {{ return x - 1; }}
    float real(int x) {{ return x + 1; }}
    {result} (*volatile chosen)(int) = {chosen};
"""


class Samples(CycleTest):
    def build_program(self, samples: str | Path, *arguments: str | Path) -> str:
        flags = shlex.split(self.run_tool("flags", "use", "--samples", samples).stdout)
        process = self.run_command(self.cc, "-O2", "-fchecking", "-fopt-info-optimized-missed",
                                   *flags, *arguments, "-o", "app")
        self.run_command("./app")
        return process.stderr

    def build_with_targets(self, targets: str, *, lto: bool = False, result: str = "int") -> str:
        """Build one unit, or two with LTO, under a profile that gives the call these targets."""
        caller = CALLER.format(result=result)
        callees = TARGETS.format(result=result, chosen="up" if result == "int" else "real")
        self.write_file("caller.c", caller if lto else callees + caller)
        self.write_file("callees.c", callees if lto else "")
        self.write_file(
            "samples.txt", f"run:200000:100000\n 0: 100000\n 1: 100000 {targets}\n"
            "up:50000:50000\n 0: 50000\ndown:50000:50000\n 0: 50000\n")
        return self.build_program("samples.txt", "caller.c", "callees.c", *["-flto"] * lto)

    def test_inlined_instances_in_llvm_text(self):
        remarks = self.build_program(SAMPLES / "dispatch.txt", SAMPLES / "dispatch.c")
        self.assertEqual(find_promoted_targets(remarks), self.ALL_TARGETS)

    def test_afdo_files_of_other_writers(self):
        for name in ("create-gcov-v1", "create-gcov-v2", "version-2", "gcc-16"):
            with self.subTest(name):
                remarks = self.build_program(SAMPLES / f"{name}.afdo", SAMPLES / "dispatch.c")
                self.assertEqual(find_promoted_targets(remarks), self.ALL_TARGETS)

    def test_plugin_beside_auto_profile(self):
        process = self.run_command(self.cc, "-O2", "-fopt-info",
                                   f"-fauto-profile={SAMPLES / 'gcc-16.afdo'}",
                                   f"-fplugin={self.run_tool('path').stdout.strip()}",
                                   SAMPLES / "dispatch.c")
        self.assertEqual(find_promoted_targets(process.stderr), self.ALL_TARGETS)
        self.run_command("./a.out")

    def test_several_targets(self):
        self.assertEqual(find_promoted_targets(self.build_with_targets("up:60000 down:40000")),
                         {"up", "down"})

    def test_targets_in_another_unit(self):
        remarks = self.build_with_targets("up:60000 down:40000", lto=True)
        self.assertEqual(find_promoted_targets(remarks), {"up", "down"})

    def test_suffixes(self):
        remarks = self.build_with_targets("up.lto_priv.0:60000 down.llvm.123:40000")
        self.assertEqual(find_promoted_targets(remarks), {"up", "down"})

    def test_ambiguous_name_is_declined(self):
        remarks = self.build_with_targets("up.lto_priv.0:30000 up.lto_priv.1:30000 down:40000")
        self.assertEqual(find_promoted_targets(remarks), {"down"})
        self.assertIn("did not promote call to up", remarks)

    def test_call_to_itself_is_declined(self):
        self.assertEqual(find_promoted_targets(self.build_with_targets("run:60000 up:40000")),
                         {"up"})

    def test_target_that_exists_nowhere_still_links(self):
        for lto in (False, True):
            self.assertIn(
                "up", find_promoted_targets(self.build_with_targets("gone:60000 up:40000",
                                                                    lto=lto)))

    def test_int_function_behind_a_float_pointer_is_never_inlined(self):
        for lto in (False, True):
            with self.subTest(lto=lto):
                remarks = self.build_with_targets("up:100000", lto=lto, result="float")
                self.assertNotRegex(remarks, r"optimized: .*[Ii]nlin(ed|ing) (call to )?up\b")

    def test_bad_files_are_named(self):
        (self.directory / "truncated.afdo").write_bytes(
            (SAMPLES / "version-2.afdo").read_bytes()[:50])
        for path in (self.write_file("empty.txt", ""), self.write_file(
                "prose.txt",
                "Dear reader,\n"), self.directory / "truncated.afdo", SAMPLES / "llvm-binary.prof"):
            self.assertIn(path.name,
                          self.run_tool("flags", "use", "--samples", path, status=1).stderr)

    def test_samples_from_a_pipe(self):
        flags = self.run_command("bash", "-c", '"$0" flags use --samples <(cat "$1")', CALLHEAT,
                                 SAMPLES / "dispatch.txt").stdout
        process = self.run_command(self.cc, "-O2", "-fopt-info", *shlex.split(flags), "-c",
                                   SAMPLES / "dispatch.c")
        self.assertEqual(find_promoted_targets(process.stderr), self.ALL_TARGETS)

    def test_forms_that_cannot_match_get_a_warning(self):
        for text, cause in (("f:1:1\n 1: 1\n !CFGChecksum: 7\n", "pseudo-probe"),
                            ("a::f(int):1:1\n 1: 1\n", "'a::f(int)' is demangled")):
            path = self.write_file("samples.txt", text)
            self.assertIn(cause, self.run_tool("flags", "use", "--samples", path).stderr)

    def test_gcc_gets_the_counts_of_a_vectorized_loop(self):
        self.write_file(
            "sum.c", """
            int data[4096];
            int sum(int size) {
              int total = 0;
              for (int i = 0; i < size; i++)
                total += data[i] * 3;
              return total;
            }
            int main(void) { return sum(9); }
        """)
        # 1000 executions of a copy with 4 iterations each, and 3 of the scalar epilogue.
        self.write_file("samples.txt", "sum:0:1\n 3.66560: 1000\n 3.98304: 3\n")
        self.build_program("samples.txt", "sum.c", "-fdump-ipa-afdo-details=dump")
        counts = re.findall(r"count (\d+) in stmt: .*data\[", (self.directory / "dump").read_text())
        self.assertEqual(set(counts), {"4003"})

    def test_merge_weights_sampled_profiles_of_any_format(self):
        self.run_tool("merge", "-o", "sum.afdo", "--weights", "1,2", SAMPLES / "dispatch.txt",
                      SAMPLES / "create-gcov-v1.afdo")
        self.assertEqual(self.count_target_calls("sum.afdo"), {
            "down": 1050,
            "up": 1200,
            "twice": 750
        })
        error = self.run_tool("merge", "-o", "mixed", "sum.afdo", FIXTURE, status=1).stderr
        self.assertIn("cannot be merged with a sampled one", error)

    def test_show_lists_targets_by_line_offset(self):
        text = self.run_tool("show", SAMPLES / "shapes.txt").stdout
        self.assertRegex(text, r"1000 .* count_sides  line \+3\n +70.0%  triangle::sides\(\) const")

    def test_names_that_expand_exponentially_stay_mangled(self):
        # f<p<p<...>, the same again>>: each level doubles the source form.
        nested = "1pI" + "S0_I" * 33 + "iiE" + "".join(
            f"S{index}_E" for index in "123456789ABCDEFGHIJKLMNOPQRSTUVWX")
        names = [f"_Z1fI{nested}Evv", f"_Z1fIJEEvDp{nested}"]
        self.write_file("samples.txt",
                        "".join(f"{name}:1:1\n 1: 1\n" for name in [*names, "_Z1gv"]))
        self.assertCountEqual(
            [row["function"] for row in self.read_profile_view("samples.txt")["functions"]],
            [*names, "g()"])

    def test_min_count_applies_to_the_counts_of_the_file(self):
        self.write_file(
            "samples.txt", "shuffle:0:900\n 1: 900\n 2: 850\n" + "".join(f" {offset}: 10\n"
                                                                         for offset in range(3, 8)))
        for min_count, is_peeled in ((100, True), (1000, False)):
            flags = self.run_tool("flags", "use", "--samples", "samples.txt", "--set", "aggressive",
                                  "--set", f"min-count={min_count}").stdout
            remarks = self.run_command(self.cc, "-O2", "-fopt-info", *shlex.split(flags), "-c",
                                       "steps.c")
            self.assertEqual("callheat: peeled" in remarks.stderr, is_peeled, remarks.stderr)
