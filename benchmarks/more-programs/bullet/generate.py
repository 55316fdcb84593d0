"""Scenes: rough ground, bodies that fall on it, and the queries of a game at every step."""

import itertools
import random
from collections.abc import Iterator
from pathlib import Path

from harness.corpus import Plan

SHAPES = ["box", "sphere", "capsule", "cylinder", "cone", "hammer"]
WIDTH = 24

# (seed, weights of the shapes, bodies, steps)
INPUTS = {
    "train": (801, [5, 3, 3, 2, 1, 1], 200, 260),
    "test": (802, [4, 2, 4, 2, 2, 2], 230, 240),
    "small": (802, [4, 2, 4, 2, 2, 2], 40, 100),
}


def make_ground(rng: random.Random) -> Iterator[str]:
    """A shallow bowl, so that nothing rolls off."""
    corner = {
        (x, z): f"{x} {((x - 12) ** 2 + (z - 12) ** 2) / 90 + rng.uniform(0, 0.3):.2f} {z}"
        for x, z in itertools.product(range(WIDTH + 1), repeat=2)
    }
    for x, z in itertools.product(range(WIDTH), repeat=2):
        yield f"triangle {corner[x, z]} {corner[x, z + 1]} {corner[x + 1, z]}"
        yield f"triangle {corner[x + 1, z]} {corner[x, z + 1]} {corner[x + 1, z + 1]}"
    yield "ground 0 0 0 0 0 0"


def generate(kind: str, output_directory: Path) -> None:
    seed, weights, bodies, steps = INPUTS[kind]
    rng = random.Random(seed)

    def make_point(low: float, high: float) -> str:
        x, z = rng.uniform(3, WIDTH - 3), rng.uniform(3, WIDTH - 3)
        return f"{x:.2f} {rng.uniform(low, high):.2f} {z:.2f}"

    lines = list(make_ground(rng))
    for shape in rng.choices(SHAPES, weights, k=bodies):
        size = " ".join(f"{rng.uniform(0.3, 0.6):.2f}" for _ in range(3))
        lines.append(f"{shape} {make_point(3, 9)} {size}")
    for _ in range(steps):
        lines.append("step 0 -10 0 0 0 0")
        lines += [f"ray {make_point(2, 6)} {make_point(-1, 0)}" for _ in range(30)]
        lines.append(f"sweep {make_point(3, 5)} {make_point(0, 1)}")
    Plan(output_directory).add_job("simulate", "\n".join(lines) + "\n")
