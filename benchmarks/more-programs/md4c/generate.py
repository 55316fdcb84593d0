"""Markdown pages in GitHub's dialect, from short comments to long manuals."""

from pathlib import Path

from harness.corpus import Corpus, Plan

BLOCKS = ["paragraph", "heading", "list", "code", "quote", "table"]
SPANS = ["*{}*", "**{}**", "`{}`", "[{}](/docs/a?b=1&c=2)", "[{}][home]", "~~{}~~", "{} &amp;"]
SPANS += ['"{}"', "{} < 3", "{}.\n", "{},"]

# (seed, weights of the blocks, pages for each operation)
TRAIN = (901, [8, 3, 3, 2, 1, 1], {"html": 220, "outline": 70, "words": 50})
TEST = (902, [7, 2, 4, 1, 2, 2], {"html": 200, "outline": 50, "words": 90})


def make_line(corpus: Corpus, runs: int) -> str:
    spans = corpus.rng.choices(SPANS, k=runs)
    return " ".join(
        f"{corpus.make_text(1, 8)} {span.format(corpus.make_text(1, 3))}" for span in spans
    )


def make_block(corpus: Corpus, style: str) -> str:
    rng = corpus.rng
    rows = range(rng.randint(2, 7))
    if style == "heading":
        return f"{'#' * rng.randint(1, 4)} {corpus.make_text(1, 6)}"
    if style == "list":
        marker = rng.choice(["-", "1.", "- [x]"])
        indents = ["", *(rng.choice(["", "", "   "]) for _ in rows)]
        return "\n".join(f"{indent}{marker} {make_line(corpus, 1).strip()}" for indent in indents)
    if style == "code":
        calls = (
            f'  {corpus.make_word()}(&{corpus.make_word()}, "{corpus.make_word()}");' for _ in rows
        )
        return "\n".join(["```c", *calls, "```"])
    if style == "table":
        cells = (
            f"| `{corpus.make_word()}` | {corpus.make_text(1, 6)} | {rng.randrange(99)} |"
            for _ in rows
        )
        return "\n".join(["| Name | Meaning | Default |", "|---|---|--:|", *cells])
    return ("> " if style == "quote" else "") + make_line(corpus, rng.randint(1, 8))


def generate(kind: str, output_directory: Path) -> None:
    seed, weights, pages = TRAIN if kind == "train" else TEST
    corpus, plan = Corpus(seed), Plan(output_directory)

    def make_page() -> str:
        styles = corpus.rng.choices(BLOCKS, weights, k=corpus.rng.choice([2, 5, 20, 60]))
        return "\n\n".join([*(make_block(corpus, style) for style in styles), "[home]: /index\n"])

    for operation, count in pages.items():
        text = "\0".join(make_page() for _ in range(count))
        plan.add_job(operation, text, 1 if kind == "small" else 50)
