"""Recordings by perf, from addresses to source lines and promoted calls.

Most machines that run tests cannot record branches, so those records are written as text, with
the addresses of the binary's disassembly.
"""

from __future__ import annotations

import json
import os
import re
import shlex
import shutil

from cycle import CycleTest, find_promoted_targets
from support import CALLHEAT, require_programs

LOAD_ADDRESS = 0x7F0000000000
TARGET_COUNTS = {"up": 300, "down": 200}

LIBRARY = """
    static int up(int x) { return x + 1; }
    static int down(int x) { return x * 3; }
    int (*volatile steps[])(int) = {up, down};
    static inline int apply(int index, int x) {
      return steps[index](x) + 1;
    }
    __attribute__((noipa)) int run(long count) {
      int x = 0;
      for (long i = 0; i < count; i++)
        x = apply(i % 5 > 2, x & 255);
      return x;
    }
"""
MAIN = """
    #include <stdlib.h>
    int run(long);
    int main(int argc, char **argv) { return run(argc > 1 ? atol(argv[1]) : 9) < 0; }
"""


class PerfTest(CycleTest):
    def setUp(self) -> None:
        super().setUp()
        self.write_file("library.c", LIBRARY)
        self.write_file("main.c", MAIN)

    def compile_program(self, *flags: str) -> None:
        self.run_command(self.cc, "-O2", "-g", *flags, "main.c", "library.c", "-o", "app")

    def disassemble(self, binary: str, function: str) -> list[tuple[int, str]]:
        """The address and text of each instruction of a function, which may be mangled."""
        listing = self.run_command("objdump", "-d", "--no-show-raw-insn", binary).stdout
        body = re.search(rf"<(_Z\w+)?{function}(E\w+|\.[\w.]+)?>:\n(.*?)\n\n", listing,
                         re.DOTALL)[3]
        return [(int(address, 16), text) for address, text in re.findall(r"(\w+):\t(.*)", body)]

    def format_mapping(self, binary: str, bias: int, build_id: str = "") -> str:
        headers = self.run_command("readelf", "-lW", binary).stdout
        offset, address, size = (int(
            field,
            16) for field in re.search(r"LOAD +(\w+) (\w+) \w+ (\w+) \w+ R E", headers).groups())
        identity = f"<{build_id}>" if build_id else "fe:00 1 1"
        return (f"PERF_RECORD_MMAP2 7/7: [{bias + address:#x}({size:#x}) @ {offset:#x} {identity}]:"
                f" r-xp /elsewhere/{binary}\n")

    def format_branches(self, binary: str, bias: int) -> str:
        """Samples of one iteration each: the loop's back edge, the call and the return."""
        code = self.disassemble(binary, "run")
        index = next(i for i, (_, text) in enumerate(code) if re.match(r"call +\*", text))
        back_edge = next((address, int(jump[1], 16)) for address, text in code[index:]
                         if (jump := re.match(r"j\w+ +(\w+)", text)) and int(jump[1], 16) < address)
        samples = ""
        for name, count in TARGET_COUNTS.items():
            target = self.disassemble(binary, name)
            return_address = next(address for address, text in target if text.startswith("ret"))
            newest_first = [
                back_edge, (return_address, code[index + 1][0]), (code[index][0], target[0][0]),
                back_edge
            ]
            records = " ".join(f"{bias + source:#x}/{bias + destination:#x}/P/-/-/0"
                               for source, destination in newest_first)
            samples += f"7 {bias + back_edge[1]:x} {records}\n" * count
        return samples

    def write_recording(self, binary: str = "app", bias: int = LOAD_ADDRESS) -> None:
        self.write_file("script.txt",
                        self.format_mapping(binary, bias) + self.format_branches(binary, bias))

    def show_samples(self, *arguments: str) -> dict:
        return json.loads(self.run_tool("show", "--json", *arguments).stdout)

    def get_error(self, *arguments: str, **options) -> str:
        return self.run_tool("flags", "use", "--samples", *arguments, status=1, **options).stderr


class BranchRecords(PerfTest):
    def assert_call_is_resolved(self, binary: str = "app") -> None:
        view = self.show_samples("script.txt", "--binary", binary)
        [site] = view["calls"]
        self.assertEqual((site["function"], site["file"], site["line"], site["binary"]),
                         ("apply", str(self.directory / "library.c"), 5, binary))
        self.assertEqual({row["name"]: row["count"] for row in site["targets"]}, TARGET_COUNTS)
        # Each target has one line, which ran once for each call.
        counts = {row["function"]: row["count"] for row in view["functions"]}
        self.assertEqual({name: counts[name] for name in TARGET_COUNTS}, TARGET_COUNTS)

    def test_each_kind_of_executable(self):
        for flags in ("-fPIE -pie", "-fno-PIE -no-pie", "-fPIE -pie -flto", "-fPIE -pie -gdwarf-4",
                      "-fPIE -pie -gsplit-dwarf", "-fPIE -pie -gz -Wl,-z,noseparate-code"):
            with self.subTest(flags):
                self.compile_program(*flags.split())
                self.write_recording(bias=0 if "-no-pie" in flags else LOAD_ADDRESS)
                self.assert_call_is_resolved()

    def test_shared_library_with_a_separate_debug_file(self):
        self.run_command(self.cc, "-O2", "-g", "-fPIC", "-shared", "library.c", "-o", "lib.so")
        self.write_recording("lib.so")
        self.run_command("objcopy", "--only-keep-debug", "lib.so", "lib.debug")
        self.run_command("objcopy", "--strip-all", "--add-gnu-debuglink=lib.debug", "lib.so")
        self.assert_call_is_resolved("lib.so")
        (self.directory / "lib.debug").unlink()
        self.assertIn("build it with -g", self.get_error("script.txt", "--binary", "lib.so"))

    def test_targets_are_promoted_and_gcc_matches_every_record(self):
        self.compile_program("-fPIE", "-pie")
        self.write_recording()
        self.run_tool("merge", "-o", "merged.afdo", "script.txt", "--binary", "app")
        for arguments in (("script.txt", "--binary", "app"), ("merged.afdo", )):
            flags = shlex.split(self.run_tool("flags", "use", "--samples", *arguments).stdout)
            remarks = self.run_command(self.cc, "-O2", *flags, "-fopt-info", "-Werror=auto-profile",
                                       "-fdump-ipa-afdo-details=dump", "-c", "library.c").stderr
            self.assertEqual(find_promoted_targets(remarks), set(TARGET_COUNTS))
            self.assertRegex((self.directory / "dump").read_text(), r"count 500 in stmt: .*steps\[")

    def test_lambda_and_local_names_in_cxx(self):
        self.write_file(
            "library.cc", """
            namespace {
            int up(int x) { return x + 1; }
            int down(int x) { return x * 3; }
            }
            int (*volatile steps[])(int) = {up, down};
            extern "C" int run(long count) {
              int x = 0;
              const auto apply = [&](int index) {
                return steps[index](x & 255) + 1;
              };
              for (long i = 0; i < count; i++)
                x = apply(i % 5 > 2);
              return x;
            }
        """)
        self.run_command(self.cc, "-O2", "-g", "-fPIC", "-shared", "library.cc", "-o", "lib.so")
        self.write_recording("lib.so")
        [site] = self.show_samples("script.txt", "--binary", "lib.so")["calls"]
        self.assertEqual((site["line"], site["line_offset"]), (9, 1))
        flags = self.run_tool("flags", "use", "--samples", "script.txt", "--binary",
                              "lib.so").stdout
        remarks = self.run_command(self.cc, "-O2", *shlex.split(flags), "-fopt-info", "-c",
                                   "library.cc")
        self.assertEqual(
            set(re.findall(r"promoted call to \(anonymous namespace\)::(\w+)", remarks.stderr)),
            set(TARGET_COUNTS))

    def test_only_a_position_dependent_executable_needs_no_mapping_events(self):
        self.compile_program("-fno-PIE", "-no-pie")
        self.write_file("script.txt", self.format_branches("app", 0))
        self.assert_call_is_resolved()
        self.compile_program("-fPIE", "-pie")
        self.assertIn("--show-mmap-events", self.get_error("script.txt", "--binary", "app"))

    def test_unusable_binaries_are_named_with_the_cause(self):
        self.compile_program("-fPIE", "-pie", "-Wl,--build-id=0x0123456789abcdef")
        branches = self.format_branches("app", LOAD_ADDRESS)
        shutil.copy(self.directory / "app", self.directory / "copy")
        self.write_file("script.txt", self.format_mapping("app", LOAD_ADDRESS) + branches)
        for arguments, message in (
            ((), "name the binaries with --binary; the most sampled files are /elsewhere/app"),
            (("--binary", "copy"), "has no samples in copy"),
            (("--binary", "main.c"), "main.c: not a valid ELF file"), (("--binary", "missing"),
                                                                       "missing: No such file")):
            self.assertIn(message, self.get_error("script.txt", *arguments))
        self.write_file("script.txt", self.format_mapping("app", LOAD_ADDRESS, "ff00") + branches)
        self.assertIn("its build id is 0123456789abcdef, but script.txt recorded ff00",
                      self.get_error("script.txt", "--binary", "app"))
        self.write_file("script.txt",
                        self.format_mapping("app", LOAD_ADDRESS, "0123456789abcdef") + branches)
        self.assert_call_is_resolved("copy")


@require_programs("perf")
class PerfData(PerfTest):
    def test_software_clock_in_an_executable_and_a_library(self):
        self.run_command(self.cc, "-O2", "-g", "-fPIC", "-shared", "library.c", "-o", "lib.so")
        self.run_command(self.cc, "-O2", "-g", "main.c", "./lib.so", "-Wl,--build-id=none", "-o",
                         "app")
        recording = self.run_command("perf", "record", "--no-buildid-cache", "-g", "-e",
                                     "cpu-clock:u", "-o", "perf.data", "./app", "30000000",
                                     status=None)
        if recording.returncode != 0:
            self.skipTest(f"perf cannot record here: {recording.stderr}")
        for arguments in ((), ("--binary", "lib.so")):
            hottest = self.show_samples("perf.data", *arguments)["functions"][0]
            self.assertEqual((hottest["function"], hottest["binary"]), ("run", "lib.so"))
        flags = shlex.split(self.run_tool("flags", "use", "--samples", "perf.data").stdout)
        self.run_command(self.cc, "-O2", "-fPIC", *flags, "-fdump-ipa-afdo-details=dump", "-c",
                         "library.c")
        self.assertRegex((self.directory / "dump").read_text(), r"count [1-9]\d*000 in stmt")

        piped = self.run_command("bash", "-c", '"$0" show <(cat perf.data)', CALLHEAT).stdout
        self.assertEqual(piped, self.run_tool("show", "perf.data").stdout)
        (self.directory / "truncated.data").write_bytes(
            (self.directory / "perf.data").read_bytes()[:100])
        self.assertIn("truncated.data: 'perf script' failed", self.get_error("truncated.data"))
        self.run_command(self.cc, "-O1", "-g", "-fPIC", "-shared", "library.c", "-o", "lib.so")
        self.assertRegex(self.get_error("perf.data", "--binary", "lib.so"),
                         "lib.so: (was modified after|its build id is)")

    def test_missing_perf_is_named(self):
        self.write_file("perf.data", "PERFILE2")
        error = self.run_tool("show", "perf.data", status=1, env={"PATH": os.devnull}).stderr
        self.assertIn("needs the command 'perf'", error)
