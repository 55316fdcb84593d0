"""The scripts, each with a size and a file of text or records to work on."""

import json
from pathlib import Path

from harness.corpus import Corpus, Plan

# (seed, weights of the record styles, size of each script's job)
TRAIN = (
    1701,
    {"user": 4, "order": 3, "place": 1, "service": 2},
    {"simulation": 60, "text": 40, "records": 50, "compiler": 50},
)
TEST = (
    1702,
    {"user": 3, "order": 5, "place": 1, "service": 1},
    {"simulation": 40, "text": 60, "records": 40, "compiler": 70},
)


def generate(kind: str, output_directory: Path) -> None:
    seed, mix, sizes = TRAIN if kind == "train" else TEST
    divisor = 10 if kind == "small" else 1
    corpus, plan = Corpus(seed), Plan(output_directory)
    for name, size in sizes.items():
        count = size // divisor
        data = {
            "seed": seed,
            "size": count,
            "records": corpus.make_records(100 * count, mix) if name == "records" else [],
            "paragraphs": [corpus.make_text(20, 90) for _ in range(20 * count) if name == "text"],
        }
        script = (Path(__file__).parent / f"scripts/{name}.py").read_text()
        files = plan.write_file(f"{name}_job.py", script), plan.write_file(name, json.dumps(data))
        plan.add_command("-S", "-B", *files)
