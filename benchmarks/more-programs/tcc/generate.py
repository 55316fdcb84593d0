"""Random C translation units, with macros, structures, loops and switches."""

import random
from pathlib import Path

from harness.corpus import Grammar, Plan

HEADER = """typedef struct node { struct node *next; long key; unsigned flags : 5; char name[24];
  double weight; int counts[8]; } node;
enum state { idle, busy, done };
void fail(const char *condition, int line);
int report(const char *format, ...);
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define FOR_EACH(p, list) for (node *p = (list); p; p = p->next)
#ifdef CHECKED
#define ASSERT(condition) ((condition) ? (void)0 : fail(#condition, __LINE__))
#else
#define ASSERT(condition) ((void)0)
#endif
"""
# I, D and P are replaced by an integer, double and pointer expression, and S by a statement.
LEAVES = {
    "I": ["count", "index", "item->key", "item->flags", "7", "0x40", "busy", "'x'"],
    "D": ["scale", "item->weight", "0.5"],
    "P": ["item", "item->next"],
    "S": ["index++;", "count += index;", "item->flags |= 2;"],
}
PRODUCTIONS = {
    "I": ["(I + I)", "I * I", "(I >> 2)", "(I < I)", "(I && I)", "MIN(I, I)", "(int)(D)",
          "P->counts[(I) & 7]", "P->name[I]"],
    "D": ["(D - D)", "D * (I)", "P->weight"],
    "P": ["P->next", "(I ? P : P)"],
    "S": ["count = I;", "P->key ^= I;", "scale += D;", "if (I) { S S } else { S }", "ASSERT(I);",
          "/* Update each entry. */ FOR_EACH(entry, P) { S entry->key++; }",
          'report("%ld %g\\n", (long)(I), D);', "while (I) { int limit = I; S index -= limit; }",
          "switch (I) { case idle: S break; case done: S default: S }"],
}

# (seed, weights of the statements, then the function and repeat counts of each operation)
TRAIN = (2001, [5, 3, 1, 4, 2, 2, 2, 1, 1], {"compile": (900, 14), "checked": (400, 14)})
TEST = (2002, [4, 4, 2, 3, 3, 1, 1, 2, 2], {"compile": (700, 12), "checked": (600, 12)})


def generate(kind: str, output_directory: Path) -> None:
    seed, weights, operations = TRAIN if kind == "train" else TEST
    rng, plan = random.Random(seed), Plan(output_directory)
    grammar = Grammar(rng, LEAVES, PRODUCTIONS, {"S": weights})

    def make_function(index: int) -> str:
        statements = [grammar.expand_symbol("S", rng.randint(2, 5)) for _ in range(8)]
        result = f"update{rng.randrange(index)}(item->next, index, scale)" if index else "count"
        head = f"long update{index}(node *item, int count, double scale) {{\n  int index = 0;"
        return "\n  ".join([head, *statements, f"return {result};\n}}\n"])

    for operation, (function_count, repeat) in operations.items():
        unit = HEADER + "".join(map(make_function, range(function_count)))
        plan.add_job(operation, unit, 1 if kind == "small" else repeat)
