"""Images of overlapping rectangles, each with a gradient and its own level of noise."""

import random
from pathlib import Path

from harness.corpus import Plan

IMAGE_WIDTH = 640

# (seed, then the image height and repeat count of each operation)
TRAIN = (1901, {"baseline": (480, 50), "progressive": (360, 20), "thumbnail": (480, 20)})
TEST = (1902, {"baseline": (560, 36), "progressive": (420, 24), "thumbnail": (400, 36)})


def make_image(rng: random.Random, height: int) -> bytes:
    pixels = bytearray([128]) * (3 * IMAGE_WIDTH * height)
    for _ in range(45):
        left, top = rng.randrange(-60, IMAGE_WIDTH), rng.randrange(-60, height)
        columns = range(max(left, 0), min(left + rng.randint(70, 240), IMAGE_WIDTH))
        colour, noise = rng.choices(range(30, 150), k=3), rng.choice([1, 4, 12, 40])
        for y in range(max(top, 0), min(top + rng.randint(70, 200), height)):
            shades = [(x - left + y - top) // 7 + int(noise * rng.random()) for x in columns]
            row = bytes(channel + shade for shade in shades for channel in colour)
            start = 3 * (y * IMAGE_WIDTH + columns.start)
            pixels[start:start + len(row)] = row
    return bytes(pixels)


def generate(kind: str, output_directory: Path) -> None:
    seed, operations = TRAIN if kind == "train" else TEST
    rng, plan = random.Random(seed), Plan(output_directory)
    for operation, (height, repeat) in operations.items():
        plan.add_job(operation, make_image(rng, height), 1 if kind == "small" else repeat)
