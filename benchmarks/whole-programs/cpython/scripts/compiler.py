"""Writes random functions, then parses, transforms, compiles and calls them."""

import ast
import json
import sys
from typing import Any

with open(sys.argv[1]) as file:
    job = json.load(file)

FORMS = ["({} + {})", "({} - {})", "({} * {} % 1009)", "max({}, {})", "({} if a < {} else b)"]
FORMS += ["sum(k ^ {} for k in range({} % 5))", "len(str({}) + hex({}))"]


def draw_number(limit: int) -> int:
    job["seed"] = job["seed"] * 48271 % 2147483647
    return int(job["seed"] % limit)


def make_expression(depth: int) -> str:
    if depth <= 0:
        return ("a", "b", str(draw_number(100)))[draw_number(3)]
    operands = (make_expression(depth - 1 - draw_number(2)) for _ in range(2))
    return FORMS[draw_number(len(FORMS))].format(*operands)


class ConstantIncrementer(ast.NodeTransformer):
    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        return ast.copy_location(ast.Constant(node.value + 1), node)


for _ in range(job["size"]):
    source = "".join(
        f"def f{i}(a, b):\n    b = {make_expression(3)}\n    return {make_expression(4)}\n"
        for i in range(12)
    )
    tree = ConstantIncrementer().visit(ast.parse(source))
    namespace: dict[str, Any] = {}
    exec(compile(ast.unparse(tree), "generated", "exec"), namespace)
    print(sum(namespace[f"f{i}"](a, 7) for i in range(12) for a in range(25)))
