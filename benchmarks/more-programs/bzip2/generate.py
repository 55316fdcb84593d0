"""Markup, prose, binary measurements and short messages."""

import itertools
import json
import struct
from pathlib import Path

from harness.corpus import Corpus, Plan

# (seed, XML style, then the number of XML items, words, measurements and messages)
TRAIN = (1801, "feed", 4000, 120_000, 120_000, 120)
TEST = (1802, "drawing", 9000, 170_000, 80_000, 200)


def generate(kind: str, output_directory: Path) -> None:
    seed, style, *counts = TRAIN if kind == "train" else TEST
    items, words, measurements, messages = (n // 12 if kind == "small" else n for n in counts)
    corpus, plan = Corpus(seed), Plan(output_directory)
    plan.add_job("archive", corpus.make_xml(style, items))
    plan.add_job("distribute", corpus.make_text(words, words))
    values = itertools.accumulate(corpus.rng.randint(-40, 40) for _ in range(measurements))
    plan.add_job("archive", b"".join(struct.pack("<Ii", *pair) for pair in enumerate(values)))
    batches = (corpus.make_records(12, {"user": 1, "order": 1}) for _ in range(messages))
    plan.add_job("messages", "".join(json.dumps(batch) + "\n" for batch in batches))
