"""The scripts, each behind a header that sets its seed, its size and a text to work on."""

from pathlib import Path

from harness.corpus import Corpus, Plan

TRAIN = {"routes": 40, "spelling": 30, "ledger": 90}
TEST = {"routes": 30, "spelling": 40, "ledger": 110}

HEADER = """var SIZE = {size}, TEXT = "{text}", seed = {seed};
function pick(limit) {{ seed = seed * 48271 % 2147483647; return seed % limit; }}
"""


def generate(kind: str, output_directory: Path) -> None:
    seed, sizes = (701, TRAIN) if kind == "train" else (702, TEST)
    divisor = 10 if kind == "small" else 1
    corpus, plan = Corpus(seed), Plan(output_directory)
    for name, size in sizes.items():
        header = HEADER.format(size=size // divisor, text=corpus.make_text(1500, 2000), seed=seed)
        plan.add_job(name, header + (Path(__file__).parent / f"scripts/{name}.js").read_text())
