"""A sampled profile, in LLVM's text format, that is generated from a program's symbols."""

import random
import re

LINES = 40
TARGETS = 4


def generate_samples(symbols, seed):
    """Every line of every function is hot, and calls symbols of its scenario of any type."""
    rng = random.Random(f"samples {seed}")

    def get_scenario_name(name):
        found = re.search(r"[a-z]+\d(?=_|v?$)", name)
        return found and found[0]

    lines = []
    for function in symbols:
        scenario_symbols = [
            name for name in symbols if get_scenario_name(name) == get_scenario_name(function)
        ]
        lines.append(f"{function}:{100_000 * LINES}:{rng.choice((1, 1000, 100_000))}")
        for offset in range(LINES):
            targets = rng.sample(scenario_symbols, min(TARGETS, len(scenario_symbols)))
            lines.append(f" {offset}: 100000 "
                         + " ".join(f"{name}:{rng.randrange(5000, 25_000)}" for name in targets))
    return "\n".join(lines) + "\n"
