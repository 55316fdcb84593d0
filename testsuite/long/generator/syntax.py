"""Formats fragments of C."""

import textwrap


def format_block(head, lines, tail=""):
    body = textwrap.indent("\n".join(lines), "  ")
    return f"{head} {{\n{body}\n}}{tail}"


def make_arithmetic(rng, operand):
    """An unsigned expression of `operand` that has no side effect."""
    return rng.choice((
        "({x} * {k}u + {s})", "(({x} ^ {k}u) >> {s})", "({x} + {k}u)", "({x} % {k}u)",
        "({x} & 1 ? {x} + {k}u : {x} >> {s})", "({x} << {s} | {k}u)",
    )).format(x=f"(u32)({operand})", k=rng.randrange(3, 9999), s=rng.randrange(1, 8))
