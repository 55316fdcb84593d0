"""A few of the long check's random programs."""

import re
import sys
from pathlib import Path

from support import CALLHEAT, ToolTest

RUNNER = Path(__file__).resolve().parent.parent / "long/run.py"
SEED_COUNT = 16  # Two programs in each configuration.


class RandomPrograms(ToolTest):
    def test_first_seeds_in_every_configuration(self):
        result = self.run_command(sys.executable, RUNNER, "random", "--seeds", str(SEED_COUNT),
                                  "--mode", "rotate", "--configs", "rotate",
                                  env={"CALLHEAT": str(CALLHEAT)})
        # A skipped case, which stock PGO fails too, does not count as transformed.
        transformed_count = int(re.search(r"transformed (\d+) cases", result.stdout)[1])
        self.assertGreater(transformed_count, SEED_COUNT * 2 // 3, result.stdout)
