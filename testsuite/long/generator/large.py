"""A program of many tiny functions, each with an indirect call and an allocation context.

The functions are two calls without a branch, because GCC's own time dominates the check.
"""

from generator.syntax import format_block

ITERATIONS = 400  # The rarer target of a site then has the calls that a guard needs.

HEADER = """\
typedef void step(unsigned);
typedef void worker(void);
unsigned visit(unsigned number);
void apply(worker *const *, unsigned count);
extern unsigned total, iteration;
extern step *current;
"""

# Each worker's block is live for the whole run. Half are accessed in every iteration, half never.
MAIN = """\
#include "large.h"
int printf(const char *, ...);
void *calloc(__SIZE_TYPE__, __SIZE_TYPE__);
unsigned total, iteration;
step *current;
static unsigned *blocks[{functions}];
__attribute__((noinline)) unsigned visit(unsigned number) {{
  if (!blocks[number])
    blocks[number] = calloc(16, sizeof(unsigned));
  return number % 2 ? ++*blocks[number] : number;
}}
void apply(worker *const *workers, unsigned count) {{
  for (unsigned k = 0; k < count; k++)
    workers[k]();
}}
worker {units};
worker *const units[] = {{{units}}};
int main(void) {{
  for (iteration = 0; iteration < {iterations}; iteration++)
    apply(units, sizeof units / sizeof *units);
  printf("%u\\n", total);
  return 0;
}}
"""


def _format_unit(unit, numbers, unit_count):
    """Every site has two targets: one in this unit and one in the next."""
    local_target, remote_target = f"target{unit}", f"target{(unit + 1) % unit_count}"
    return "\n".join([
        '#include "large.h"', f"step {remote_target};",
        f"void {local_target}(unsigned x) {{ total += x ^ {unit}; }}",
        *(f"static void work{number}(void) {{ current(visit({number})); }}" for number in numbers),
        f"static worker *const workers[] = {{{', '.join(f'work{k}' for k in numbers)}}};",
        format_block(f"void unit{unit}(void)", [
            f"current = iteration % 4 ? {local_target} : {remote_target};",
            f"apply(workers, {len(numbers)});"
        ]), ""
    ])


def generate_large(functions, functions_per_unit):
    """Yields the name and text of each file; the last is main.c."""
    start_indexes = range(0, functions, functions_per_unit)
    yield "large.h", HEADER
    for unit, first in enumerate(start_indexes):
        numbers = range(first, min(first + functions_per_unit, functions))
        yield f"unit{unit}.c", _format_unit(unit, numbers, len(start_indexes))
    yield "main.c", MAIN.format(
        units=", ".join(f"unit{unit}" for unit in range(len(start_indexes))), functions=functions,
        iterations=ITERATIONS)
