// The plugin's variables keep distinct names when GCC collects garbage between its passes.
// { dg-options "--param ggc-min-expand=0 --param ggc-min-heapsize=0" }
// { dg-build default -lto no }
#include "test.h"

static word triple(word x) { return x * 3; }
operation volatile current = triple;

word test(int unseen) {
  word sum = unseen + 1;
  for (word i = 0; i < RUNS; i++)
    sum = current(sum);
  return sum;
}
