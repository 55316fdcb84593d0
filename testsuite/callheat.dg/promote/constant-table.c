// A call through a constant table is guarded on the index, so the hot path loads no pointer.
//   { dg-final { count-indirect == 0 } }
// { dg-build on -set index-guards=on }
//   { dg-final { count-loads == 0 test } }
//   { dg-final { scan-remark-times {promoted call .* by index} 3 } }
// { dg-build off -set index-guards=off -lto no }
//   { dg-final { count-loads >= 100000 test } }
//   { dg-final { scan-remark-not {by index} } }
#include "test.h"

static word triple(word x) { return x * 3; }
static word fold(word x) { return x ^ x >> 9; }
static word bump(word x) { return x + 5; }
static word invert(word x) { return ~x; }
static const operation table[] = {triple, fold, bump, invert};

word test(int unseen) {
  word sum = 1;
  for (word i = 0; i < RUNS; i++)
    sum = table[HIDE(pick(i, unseen))](sum);
  return sum;
}
