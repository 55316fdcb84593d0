"""scripts/audit-counts, which compares GCC's final block counts with the true ones."""

import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

TESTSUITE = Path(__file__).resolve().parents[1]


class AuditCounts(unittest.TestCase):
    def audit_interpreter(self, *settings):
        """Return the percentages that GCC knows, and that it optimizes for size."""
        directory = self.enterContext(tempfile.TemporaryDirectory())

        def run_command(*command):
            return subprocess.run(command, cwd=directory, check=True, text=True,
                                  capture_output=True).stdout

        for stage in ("generate", "use"):
            flags = run_command(os.environ["CALLHEAT"], "flags", stage, "--profile", "profile",
                                *(f"--set={setting}" for setting in ("audit-counts", *settings)))
            run_command(os.environ["CC"], "-O2", "-DUNIT_main", f"-I{TESTSUITE}/callheat.dg",
                        *flags.split(), TESTSUITE / "callheat.dg/peel/computed-goto.c")
            run_command("./a.out")
        report = run_command(TESTSUITE.parent / "scripts/audit-counts", "./a.out")
        return [float(number) for number in re.findall(r"([\d.]+)%", report)]

    def test_repaired_counts_are_true(self):
        known, for_size = self.audit_interpreter()
        self.assertGreater(known, 99)
        self.assertLess(for_size, 1)

    def test_lost_counts_are_detected(self):
        known, for_size = self.audit_interpreter("repair-counts=off", "optimize-unseen=off")
        self.assertLess(known, 90)
        self.assertGreater(for_size, 10)
