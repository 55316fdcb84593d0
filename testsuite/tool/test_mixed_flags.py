"""Optimized builds in which a guard's unit and its target's unit have different flags."""

from __future__ import annotations

from cycle import CycleTest, find_promoted_targets

CALLER = """
    int (*volatile step)(int);
    int main(void) {
      int x = 0;
      for (int i = 0; step && i < 100000; i++)
        x = step(x);
      return x == 7;
    }
"""
SETUP = """
    extern int (*volatile step)(int), up(int);
    __attribute__((constructor)) static void set_step(void) { step = up; }
"""


class MixedFlags(CycleTest):
    def assert_builds_with_guard(self, target_flags, link_flags):
        command = [self.cc, "-O2", "-fopt-info", *self.query_flags("use")]
        self.run_command(*command, *target_flags, "-c", "steps.c")
        remarks = self.run_command(*command, "main.c", "steps.o", *link_flags).stderr
        self.assertEqual(find_promoted_targets(remarks), {"up"})
        self.run_command("./a.out")

    def test_guard_keeps_no_section_that_the_link_would_discard(self):
        self.write_file("main.c", CALLER)
        self.write_file("steps.c", "int helper(int);\nint up(int x) { return helper(x) + 1; }\n")
        self.write_file("setup.c", SETUP + "int helper(int x) { return x; }\n")
        self.run_training("setup.c")
        self.assert_builds_with_guard(["-ffunction-sections"], ["-Wl,--gc-sections"])

    def test_target_in_a_unit_that_opts_out_is_not_copied(self):
        self.write_file("main.c", CALLER + SETUP)
        self.write_file("steps.c", """
            __attribute__((weak)) int up(int x) {
              __asm__ volatile("only_once: nop");
              return x + 1;
            }
        """)
        self.run_training()
        self.assert_builds_with_guard(["-flto", "-fno-profile-use"], ["-flto"])
