"""Web pages with omitted end tags, misnested elements and presentational markup."""

from pathlib import Path

from harness.corpus import ACCENTED, Corpus, Plan

BLOCKS = ["paragraph", "heading", "list", "table", "form", "division"]
SPANS = ["<em>{}</em>", "<b><i>{}</b></i>", '<a href="/a?b=1&amp;c=2">{}</a>', "{}&nbsp;", "{}."]
SPANS += ['<font color="red" size=2>{}</font>', '<img src="a.png" alt="{}">', "{}<br>", "{},"]
SPANS += ['<span class="note">{}</span>', "<code>&lt;{}&gt;</code>", f"{ACCENTED[0]} {{}}"]

# (seed, weights of the blocks, then the options and page count of each command)
TRAIN = (
    1501,
    [8, 3, 3, 2, 1, 2],
    [(["-indent"], 110), (["-asxhtml", "-numeric"], 70), (["-clean", "-wrap", "0"], 50)],
)
TEST = (
    1502,
    [6, 2, 4, 3, 2, 3],
    [(["-indent", "-wrap", "100"], 70), (["-asxhtml"], 80), (["-clean", "-omit"], 70)],
)


def make_inline_text(corpus: Corpus, span_count: int) -> str:
    spans = corpus.rng.choices(SPANS, k=span_count)
    return " ".join(f"{corpus.make_text(1, 8)} {s.format(corpus.make_text(1, 3))}" for s in spans)


def make_block(corpus: Corpus, weights: list[int], depth: int = 0) -> str:
    rng = corpus.rng
    (style,) = rng.choices(BLOCKS, weights)
    rows = range(rng.randint(2, 6))
    if style == "heading":
        level = rng.randint(1, 4)
        return f'<h{level} id="h{rng.randrange(10**9)}">{corpus.make_text(1, 6)}</h{level}>'
    if style == "list":
        return "<ul>" + "".join(f"<li>{make_inline_text(corpus, 1)}\n" for _ in rows) + "</ul>"
    if style == "table":
        cells = (f"<tr><td>{corpus.make_text(1, 4)}<td>{rng.randrange(999)}</tr>\n" for _ in rows)
        return f'<table border="1" class="{corpus.make_word()}">{"".join(cells)}</table>'
    if style == "form":
        fields = (f"<label><input type=text name={corpus.make_word()}></label>\n" for _ in rows)
        return f'<form action="/{corpus.make_word()}" method="post">{"".join(fields)}</form>'
    if style == "division" and depth < 3:
        children = "\n".join(make_block(corpus, weights, depth + 1) for _ in rows)
        return f'<div class="{corpus.make_word()}"><!-- {corpus.make_word()} -->{children}</div>'
    return f"<p>{make_inline_text(corpus, rng.randint(1, 8))}"


def generate(kind: str, output_directory: Path) -> None:
    seed, weights, commands = TRAIN if kind == "train" else TEST
    divisor = 10 if kind == "small" else 1
    corpus, plan = Corpus(seed), Plan(output_directory)

    def write_page(name: str) -> str:
        head = f"<!DOCTYPE html>\n<html><head><title>{corpus.make_text(2, 6)}</title></head><body>"
        blocks = (make_block(corpus, weights) for _ in range(corpus.rng.choice([10, 60, 250])))
        return plan.write_file(name, "\n".join([head, *blocks, "</body></html>\n"]))

    for index, (options, page_count) in enumerate(commands):
        pages = [write_page(f"{index}-{page}.html") for page in range(page_count // divisor)]
        plan.add_command("-quiet", "--show-warnings", "no", *options, *pages)
