"""A batch of records that is loaded many times over, then scans and requests by number."""

import json
from pathlib import Path

from harness.corpus import Corpus, Plan

TRAIN_MIX = {"user": 4, "order": 4, "place": 1, "service": 1}
TEST_MIX = {"user": 3, "order": 5, "place": 1, "service": 2}

# (seed, weights of the record styles, times the batch is loaded, weights of Name, Update, Dump)
INPUTS = {
    "train": (1101, TRAIN_MIX, 28, [80, 17, 3]),
    "test": (1102, TEST_MIX, 34, [74, 24, 2]),
    "small": (1102, TEST_MIX, 1, [74, 24, 2]),
}
BATCH = 5000


def generate(kind: str, output_directory: Path) -> None:
    seed, mix, loads, weights = INPUTS[kind]
    corpus, plan = Corpus(seed), Plan(output_directory)
    rng = corpus.rng
    plan.add_job("load", json.dumps(corpus.make_records(BATCH, mix), separators=(",", ":")), loads)
    for field in ["cents", "id", "count", "visits"]:
        letters = rng.choices("NUD", weights, k=1500 * loads)
        plan.add_job("serve", "".join(f"{c}{rng.randrange(BATCH * loads)}\n" for c in letters))
        plan.add_job("scan", field, 2)
