"""Training runs that do not simply exit, that drive gcov themselves, or that cannot write."""

from __future__ import annotations

import json
import os
import shutil
import subprocess

from cycle import FIXTURE, CycleTest


class SubjectTest(CycleTest):
    """Trains testsuite/profiles/subject.c, whose arguments are the steps of a run."""
    def build_subject(self, *options: str, output: str = "subject", heap: bool = False) -> None:
        self.run_command(self.cc, "-O2", *self.query_flags("generate", *["--heap"] * heap),
                         *options, FIXTURE.parent / "subject.c", "-o", output)

    def run_steps(self, steps: str, **options) -> subprocess.CompletedProcess[str]:
        done = self.run_command("sh", "-c", f"ulimit -c 0; exec ./subject {steps}", status=None,
                                **options)
        if done.returncode == 77:
            self.skipTest("needs seccomp filters")
        return done

    def count_calls(self, profile: str = "prof") -> int:
        return self.count_target_calls(profile).get("up", 0)

    def list_counts_files(self, profile: str = "prof") -> list:
        return sorted((self.directory / profile / "counts").glob("*.counts"))

    def assert_added_calls(self, expected_by_steps: dict[str, int]) -> None:
        """Each run adds to the same profile, so none may disturb the earlier counts."""
        total = 0
        for steps, expected in expected_by_steps.items():
            with self.subTest(steps):
                self.assertEqual(self.run_steps(steps).stderr, "")
                previous, total = total, self.count_calls()
                self.assertEqual(total - previous, expected)


class ProcessEnd(SubjectTest):
    def test_counts_survive_any_end_of_the_process(self):
        self.build_subject(heap=True)
        self.assert_added_calls({
            "work _exit": 1000,
            "work kill": 1000,
            "work abort": 1000,
            "work exec work": 2000,
            "work failed-exec work": 2000,
            "work vfork-exec work": 2000,
            "work fork work _exit": 3000,
            "concurrent-fork concurrent-fork work wait": 4000,
            "no-size no-files work": 1000,
            "no-files work fork work": 3000,
            "no-size exec work": 1000
        })
        self.assertEqual(
            sum(context["allocations"] for context in self.read_profile_view()["contexts"]), 21)
        self.build_optimized("-c", "-fdump-ipa-whole-program=dump",
                             sources=(FIXTURE.parent / "subject.c", ))
        self.assertRegex((self.directory / "dump").read_text(),
                         r"int up \(int x\)\n\{[^}]*\[count: 21000\]")

    def test_counts_of_a_running_process_are_readable(self):
        self.build_subject()
        with subprocess.Popen(["./subject", "work", "pause", "work"], cwd=self.directory,
                              env=self.env, stdin=subprocess.PIPE,
                              stdout=subprocess.PIPE) as process:
            process.stdout.readline()
            self.assertEqual(self.count_calls(), 1000)
            self.assertIn("still running",
                          self.run_tool("merge", "-o", "prof", "prof", status=1).stderr)
        self.assertEqual(self.count_calls(), 2000)

    def test_endless_loop_stores_its_counters(self):
        self.write_file(
            "spin.c", """
            #include <unistd.h>
            unsigned state;
            int main(void) {
              ualarm(50000, 0);
              for (;;) state = state & 1 ? state * 3 + 1 : state / 2 + 5;
            }""")
        self.run_command(self.cc, "-O2", *self.query_flags("generate"), "spin.c", "-o", "spin")
        self.run_command("./spin", status=-14)
        self.build_optimized("-c", "-fdump-ipa-whole-program=dump", sources=("spin.c", ))
        self.assertRegex((self.directory / "dump").read_text(), r"\[count: \d{4,}")

    def test_library_that_is_reloaded_keeps_its_counts_and_leaks_nothing(self):
        self.build_subject("-shared", "-fPIC", output="library.so", heap=True)
        self.run_command(self.cc, "-O2", FIXTURE.parent / "subject.c", "-lgcov", "-o", "subject")
        steps = "library address-space " + "library " * 99 + "address-space"
        before, after = map(int, self.run_steps(steps).stdout.split())
        self.assertLess(after - before, 100)
        self.assertEqual(self.count_calls(), 100000)
        self.assertEqual(len(self.list_counts_files()), 1)


class GcovInterface(SubjectTest):
    def test_dump_and_reset(self):
        self.build_subject("-flto")
        self.assert_added_calls({
            "work dump _exit": 1000,
            "work reset work": 1000,
            "work dump work dump work": 3000,
            "work reset work dump work " * 2: 2000,
            "reset work dump work kill": 1000,
            "work dump work reset kill": 1000,
            "reset dump fork work": 1000,
            "timer work": 1000
        })

    def test_coverage_and_profile_count_each_run_once(self):
        self.build_subject("--coverage")
        self.assert_added_calls({"work": 1000, "work dump _exit": 1000, "work exec": 1000})
        gcov = "gcov".join(self.cc.rsplit("gcc", 1))
        report = json.loads(self.run_command(gcov, "-tj", "subject.gcda").stdout)
        execution_counts = {
            function["name"]: function["execution_count"]
            for file in report["files"] for function in file["functions"]
        }
        self.assertEqual(execution_counts["up"], 3000)
        self.build_optimized("-c", "-fdump-ipa-whole-program=dump",
                             sources=(FIXTURE.parent / "subject.c", ))
        self.assertRegex((self.directory / "dump").read_text(),
                         r"int up \(int x\)\n\{[^}]*\[count: 3000\]")


class Storage(SubjectTest):
    def setUp(self) -> None:
        super().setUp()
        self.build_subject()

    def test_disk_use_follows_concurrency_and_not_the_number_of_runs(self):
        self.run_steps("work")
        (file, ) = self.list_counts_files()
        file.chmod(0o664)
        before = file.stat()
        self.run_command("sh", "-c", "umask 077; for run in $(seq 99); do ./subject work; done")
        self.assertEqual(self.list_counts_files(), [file])
        self.assertEqual((file.stat().st_size, file.stat().st_mode), (before.st_size, 0o100664))
        self.run_command("sh", "-c", "for run in $(seq 20); do ./subject work & done; wait",
                         env={"CALLHEAT_PROFILE": "concurrent"})
        self.run_command("sh", "-c", "for run in $(seq 20); do ./subject work; done",
                         env={"CALLHEAT_PROFILE": "sequential"})
        self.assertEqual((self.count_calls(), self.count_calls("concurrent")), (100000, 20000))
        merged = []
        for profile in ("concurrent", "sequential"):
            self.run_tool("merge", "-o", profile, profile)
            merged.append([path.read_bytes() for path in self.list_counts_files(profile)])
        self.assertEqual(merged[0], merged[1])

    def test_restricted_environments(self):
        for restriction in ("no-locks", "no-fallocate"):
            with self.subTest(restriction):
                for _ in range(3):
                    done = self.run_steps(f"move-profile {restriction} {restriction} exec "
                                          "chdir concurrent-fork work wait")
                    self.assertEqual(done.stderr, "")
                self.assertEqual(self.count_calls(restriction), 6000)
                self.assertLessEqual(len(self.list_counts_files(restriction)), 2)
        self.run_command("sh", "-c", "ulimit -v 24576; CALLHEAT_PROFILE=small ./subject work")
        self.assertEqual(self.count_calls("small"), 1000)

    def test_lost_run_is_reported_once_and_makes_nothing_cold(self):
        self.run_steps("")
        shutil.copytree(self.directory / "prof/units", self.directory / "full/units")
        messages = [self.run_steps("move-profile full no-space exec work") for _ in range(2)]
        self.assertEqual([done.returncode for done in messages], [0, 0])
        self.assertRegex(messages[0].stderr, "^callheat: cannot add this run .*No space left.*\n$")
        self.assertEqual(messages[1].stderr, "")
        self.run_steps("", env={"CALLHEAT_PROFILE": "full"})
        self.run_tool("merge", "-o", "merged", "full")
        self.assertIn("No space left", self.run_tool("flags", "use", "--profile", "merged").stderr)
        self.build_optimized("-c", profile="merged", sources=(FIXTURE.parent / "subject.c", ))
        self.assertRegex(self.run_command("objdump", "-t", "app").stdout, r"\.text\s.* work\n")

    def test_damaged_file_is_moved_aside(self):
        for size in (100, 3 << 30):
            self.run_steps("work")
            os.truncate(*self.list_counts_files(), size)
            self.assertIn(".counts: ", self.run_tool("flags", "use", "--profile", "prof").stderr)
            self.assertIn("damaged; moved to", self.run_steps("work").stderr)
            self.assertEqual(self.count_calls(), 1000)


class Threads(CycleTest):
    def test_profile_does_not_depend_on_interleaving(self):
        self.write_file(
            "threads.c", """
            #include <pthread.h>
            static unsigned up(unsigned x) { return x + 7; }
            static unsigned twice(unsigned x) { return x * 2; }
            unsigned (*volatile steps[])(unsigned) = {up, twice};
            static pthread_barrier_t start;
            static void *work(void *) {
              unsigned x = 1;
              pthread_barrier_wait(&start);
              for (unsigned i = 0; i < 60000; i++)
                switch (x = steps[i % 3 == 0](x), i % 6) {
                case 0: x ^= i; break; case 1: x += i; break; case 2: x *= 5; break;
                case 3: x -= 9; break; case 4: x /= 3; break;
                }
              return (void *)(long)x;
            }
            int main(void) {
              pthread_t threads[3];
              pthread_barrier_init(&start, 0, 3);
              for (int i = 0; i < 3; i++) pthread_create(&threads[i], 0, work, 0);
              for (int i = 0; i < 3; i++) pthread_join(threads[i], 0);
            }""")
        self.run_training("-pthread", sources=("threads.c", ))
        self.assertEqual(self.count_target_calls(), {"up": 120000, "twice": 60000})
        expected = self.read_profile_view()
        self.assertEqual(expected["switches"][0]["count"], 180000)
        for profile in "abc":
            self.run_command("./trainer", env={"CALLHEAT_PROFILE": profile})
            self.assertEqual(self.read_profile_view(profile), expected)


class Linking(CycleTest):
    def list_exports(self, *options: str) -> list[str]:
        self.run_command(self.cc, "-O2", "-Wall", "-Wextra", "-Werror", "-shared", "-fPIC",
                         *options, "main.c", "steps.c", "-o", "library.so")
        return self.run_command("nm", "-Dj", "--defined-only", "library.so").stdout.split()

    def test_training_library_exports_nothing_more_and_has_no_tls(self):
        expected = self.list_exports()
        self.assertEqual(self.list_exports(*self.query_flags("generate", "--heap")), expected)
        self.assertEqual(self.list_exports(*self.query_flags("generate")), expected)
        self.assertNotIn(" TLS ", self.run_command("readelf", "-lW", "library.so").stdout)

    def test_program_without_a_c_library(self):
        self.write_file(
            "helper.S", """
            .globl _start
            _start: mov $60, %eax; xor %edi, %edi; syscall
            .section .note.GNU-stack, "", @progbits
            """)
        flags = self.query_flags("generate", "--heap") * 2  # From both CFLAGS and LDFLAGS.
        self.run_command(self.cc, *flags, "-nostdlib", "-static", "helper.S")
        self.run_command("./a.out")

    def test_counts_survive_a_kill_with_each_linker(self):
        self.edit_file(
            "main.c", "int main(", "[[gnu::destructor]] static void end(void) "
            '{ asm volatile("syscall" :: "a"(231), "D"(0)); }\nint main(')
        self.run_command(self.cc, "-O2", *self.query_flags("generate"), "-c", "main.c", "steps.c")
        for option in ("-static", "-no-pie",
                       *(f"-fuse-ld={name}"
                         for name in ("gold", "lld") if shutil.which(f"ld.{name}"))):
            with self.subTest(option):
                shutil.rmtree(self.directory / "prof/counts", ignore_errors=True)
                self.run_training(option, "-Wl,--gc-sections", sources=("main.o", "steps.o"))
                self.assertEqual(self.run_tool("flags", "use", "--profile", "prof").stderr, "")
                self.assertEqual(self.count_target_calls()["up"], 50000)

    def test_excluded_units_are_not_instrumented(self):
        for option in ("-fprofile-exclude-files=none;st.ps", "-fprofile-filter-files=main",
                       "-fno-profile-arcs"):
            with self.subTest(option):
                self.run_command(self.cc, "-O2", *self.query_flags("generate", "--heap"), option,
                                 "-c", "steps.c")
                self.assertNotRegex(self.run_command("nm", "steps.o").stdout, "callheat|gcov")
