"""The scripts, each wrapped in an expression that gives it a seed, a size and a text."""

from pathlib import Path

from harness.corpus import Corpus, Plan

TRAIN = {"algebra": 1500, "words": 20, "macros": 300}
TEST = {"algebra": 1100, "words": 26, "macros": 380}

WRAPPER = """(let ((seed {seed}) (size {size}) (text "{text}"))
(define (pick limit)
  (set! seed (modulo (* seed 48271) 2147483647))
  (modulo seed limit))
{script})
"""


def generate(kind: str, output_directory: Path) -> None:
    seed, sizes = (1001, TRAIN) if kind == "train" else (1002, TEST)
    divisor = 10 if kind == "small" else 1
    corpus, plan = Corpus(seed), Plan(output_directory)
    for name, size in sizes.items():
        script = (Path(__file__).parent / f"scripts/{name}.scm").read_text()
        text = corpus.make_text(3000, 3500)
        expression = WRAPPER.format(seed=seed, size=size // divisor, text=text, script=script)
        plan.add_job(name, expression)
