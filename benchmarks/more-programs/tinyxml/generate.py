"""Documents that are loaded many times over, then searches and requests by number."""

from pathlib import Path

from harness.corpus import Corpus, Plan

TRAIN_ITEMS = {"feed": 1500, "table": 1500, "article": 150, "drawing": 500}
TEST_ITEMS = {"feed": 1200, "table": 1900, "article": 100, "drawing": 900}

# (seed, items of each style, times each document is loaded, weights of Get, Update, Print)
INPUTS = {
    "train": (1201, TRAIN_ITEMS, 20, [82, 15, 3]),
    "test": (1202, TEST_ITEMS, 23, [76, 22, 2]),
    "small": (1202, TEST_ITEMS, 1, [76, 22, 2]),
}


def generate(kind: str, output_directory: Path) -> None:
    seed, items, loads, weights = INPUTS[kind]
    corpus, plan = Corpus(seed), Plan(output_directory)
    rng = corpus.rng
    for style, count in items.items():
        plan.add_job("load", corpus.make_xml(style, count), loads)
    for name in ["title", "v", "link", "path"]:
        letters = rng.choices("GUP", weights, k=1500 * loads)
        plan.add_job("serve", "".join(f"{c}{rng.randrange(10**7)}\n" for c in letters))
        plan.add_job("search", name, 2)
