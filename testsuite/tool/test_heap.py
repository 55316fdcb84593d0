"""A program that is built with --heap behaves as it does with glibc's allocator."""

from __future__ import annotations

import shlex
import signal
import unittest
from pathlib import Path

from support import ROOT, ToolTest, require_programs

PROGRAMS = ROOT / "testsuite/heap"
RUNTIME_EXPORTS = {
    "malloc", "calloc", "realloc", "free", "malloc_usable_size", "malloc_trim", "mallinfo",
    "mallinfo2", "callheat_hinted_call"
}


class HeapTest(ToolTest):
    def setUp(self) -> None:
        super().setUp()
        self.cc = self.env.get("CC", "gcc")
        self.cxx = self.env.get("CXX", "g++")

    def get_heap_flags(self, stage: str) -> list[str]:
        return shlex.split(self.run_tool("flags", stage, "--profile", "prof", "--heap").stdout)

    def run_training(self, source: Path, *arguments: str) -> list[str]:
        """Train `source` with `arguments`. Return the flags of the optimized build."""
        self.run_command(self.cc, "-O2", "-pthread", *self.get_heap_flags("generate"), source, "-o",
                         "trainer")
        self.run_command("./trainer", *arguments)
        return self.get_heap_flags("use")

    def get_link_flags(self) -> list[str]:
        """Return flags that link the runtime, with the profile of an empty program."""
        return self.run_training(self.write_file("empty.c", "int main(void) {}\n"))

    def compile_program(self, name: str) -> None:
        """Build program.o, and link it without the runtime as ./plain."""
        self.run_command(self.cc, "-O1", "-c", PROGRAMS / name, "-o", "program.o")
        self.run_command(self.cc, "program.o", "-o", "plain")

    def build_program(self, name: str) -> None:
        """Build ./plain, and ./app with the runtime."""
        self.compile_program(name)
        self.run_command(self.cc, *self.get_link_flags(), "program.o", "-o", "app")

    def assert_scenarios_pass(self, *scenarios: str) -> None:
        for scenario in scenarios:
            with self.subTest(scenario):
                self.assertEqual(
                    self.run_command("./app", scenario).stdout,
                    self.run_command("./plain", scenario).stdout)

    def list_exports(self, program: str) -> set[str]:
        table = self.run_command("nm", "-D", "--defined-only", "--format=just-symbols",
                                 program).stdout
        return {name.partition("@")[0] for name in table.split()}

    def find_library(self, name: str) -> str:
        path = self.run_command(self.cc, f"-print-file-name={name}").stdout.strip()
        self.assertTrue(Path(path).is_absolute(), f"{name} is not installed")
        return path


class HeapMemory(HeapTest):
    def test_memory_use_and_limits_match_glibc(self):
        self.build_program("memory.c")
        self.assert_scenarios_pass(
            "large_calloc_stays_untouched", "large_realloc_does_not_copy",
            "address_space_is_not_reserved", "address_space_limit_is_shared", "free_returns_memory",
            "trim_returns_memory_between_blocks", "trim_returns_memory_of_blocked_thread",
            "block_sizes_share_memory", "exited_threads_leave_no_memory",
            "statistics_include_small_blocks", "seccomp_filter_needs_no_more_calls",
            "adjacent_mapping_is_preserved")

    @unittest.skipUnless(
        Path("/sys/kernel/mm/transparent_hugepage").exists(),
        "needs a kernel with transparent huge pages")
    def test_large_heap_requests_huge_pages(self):
        self.build_program("memory.c")
        self.assertEqual(self.run_command("./app", "print_huge_page_advice").stdout, "advised\n")


class HeapThreads(HeapTest):
    def test_blocks_survive_threads_trimming_and_fork(self):
        source = PROGRAMS / "threads.c"
        flags = self.run_training(source, "1", "1")
        done = self.run_command(self.cc, "-O2", "-pthread", "-fopt-info", *flags, source, "-o",
                                "app")
        self.assertRegex(done.stderr, "inlined call to free .*from the heap runtime")
        self.run_command("./app", "2", "12")


class HeapBinding(HeapTest):
    def test_modules_exchange_blocks_with_the_program(self):
        self.build_program("modules.c")
        self.run_command(self.cxx, "-O1", "-shared", "-fPIC", PROGRAMS / "module.cc", "-o",
                         "module.so")
        self.assertEqual(self.run_command("./app", "print_allocator").stdout, "callheat\n")
        self.assert_scenarios_pass("deep_binding", "lazy_deep_binding", "lookup_by_handle",
                                   "module_keeps_its_operator_new", "print_unusual_results")
        done = self.run_command("./app", "free_twice", status=-signal.SIGABRT)
        self.assertIn("double free", done.stderr)

    def test_debugging_aids_and_preloaded_allocators_get_all_calls(self):
        self.build_program("modules.c")
        self.run_command("./app", "trace_allocations", env={
            "LD_PRELOAD": "libc_malloc_debug.so.0",
            "MALLOC_TRACE": "trace"
        })
        self.assertEqual((self.directory / "trace").read_text().count(" 0x123\n"), 101)

        tunables = "glibc.malloc.tcache_count=0"
        for env in ({
                "GLIBC_TUNABLES": tunables,
                "MALLOC_PERTURB_": "1"
        }, {
                "GLIBC_TUNABLES": tunables + ":glibc.malloc.perturb=1"
        }):
            self.assertEqual(
                self.run_command("./app", "print_uninitialized_byte", env=env).stdout, "254\n")

        env = {"LD_PRELOAD": self.find_library("libasan.so"), "ASAN_OPTIONS": "exitcode=1"}
        done = self.run_command("./app", "free_twice", status=1, env=env)
        self.assertIn("attempting double-free", done.stderr)

        env = {"LD_PRELOAD": self.find_library("libmimalloc.so")}
        expected = self.run_command("./plain", "print_usable_size", env=env).stdout
        self.assertEqual(self.run_command("./app", "print_usable_size", env=env).stdout, expected)
        self.assertNotEqual(self.run_command("./app", "print_usable_size").stdout, expected)

    @require_programs("valgrind")
    def test_memcheck_sees_inlined_allocations(self):
        source = self.write_file(
            "leak.c", """
            #include <stdlib.h>
            void *volatile block;
            int main(void) {
              for (int count = 0; count < 100000; count++)
                free(block = malloc(24));
            }
            """)
        done = self.run_command(self.cc, "-O2", "-fopt-info", *self.run_training(source), source,
                                "-o", "app")
        self.assertRegex(done.stderr, "inlined call to malloc .*from the heap runtime")
        self.assertRegex(
            self.run_command("valgrind", "--error-exitcode=1", "./app").stderr,
            r"100,00\d allocs, 100,00\d frees")

    def test_each_linker_exports_only_the_interposed_functions(self):
        self.compile_program("modules.c")
        flags = self.get_link_flags()
        for extra in (["-fuse-ld=bfd"], ["-fuse-ld=gold"], ["-no-pie", "-Wl,--gc-sections"],
                      ["-rdynamic", "-Wl,--hash-style=sysv"]):
            with self.subTest(extra):
                self.run_command(self.cc, *extra, "program.o", "-o", "plain")
                self.run_command(self.cc, *extra, *flags, "program.o", "-o", "app")
                self.assertEqual(
                    self.list_exports("app") - self.list_exports("plain"), RUNTIME_EXPORTS)
                self.assertEqual(self.run_command("./app", "print_allocator").stdout, "callheat\n")

    def test_runtime_is_inactive_if_the_link_hides_it(self):
        self.compile_program("modules.c")
        flags = self.get_link_flags()
        self.write_file("exports", "{ local: *; };\n")
        for extra in ("-Wl,--version-script=exports", "-Wl,--exclude-libs=ALL"):
            with self.subTest(extra):
                self.run_command(self.cc, extra, *flags, "program.o", "-o", "app")
                self.assertEqual(self.run_command("./app", "print_allocator").stdout, "glibc\n")

    def test_configure_probes_find_no_more_functions(self):
        flags = self.get_link_flags()
        for name in ("reallocarray", "reallocf", "malloc_size", "cfree", "mi_malloc", "free_sized",
                     "_Znwm"):
            self.write_file("probe.c",
                            f"char {name}(void);\nint main(void) {{ return {name}(); }}\n")
            self.run_command(self.cc, "-fno-builtin", "-c", "probe.c")
            plain, heap = (self.run_command(self.cc, *extra, "probe.o", status=None).returncode
                           for extra in ([], flags))
            self.assertEqual(heap, plain, name)

    def test_indirect_dependency_keeps_its_operator_new(self):
        self.run_command(self.cxx, "-O1", "-shared", "-fPIC", PROGRAMS / "module.cc", "-o",
                         "module.so")
        self.write_file(
            "engine.c", "int count_operator_calls(void);\n"
            "int run_engine(void) { return count_operator_calls(); }\n")
        self.run_command(self.cc, "-shared", "-fPIC", "engine.c", self.directory / "module.so",
                         "-o", "engine.so")
        self.write_file("main.c",
                        "int run_engine(void);\nint main(void) { return run_engine(); }\n")
        self.run_command(self.cc, "-c", "main.c")
        self.run_command(self.cc, *self.get_link_flags(), "main.o", "./engine.so", "-o", "app")
        self.run_command("./app", status=1)
