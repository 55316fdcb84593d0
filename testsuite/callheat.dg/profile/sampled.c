// A sampled profile promotes the targets that its names identify. Two functions are named twin.
// { dg-setup -profile samples -options -g }
//   { dg-final { count-indirect > 24000 } }
//   { dg-final { count-indirect < 26000 } }
//   { dg-final { scan-remark {call to twin in apply: several functions have the target's name} } }
#include "test.h"

static word first(word x) { return x * 3 + 1; }
static word second(word x) { return x ^ x >> 7; }
static word twin(word x) { return x + 11; }
static word fourth(word x) { return ~x; }
operation volatile operations[] = {first, second, twin, fourth};

OPAQUE word apply(int which, word x) {
  // sampled.samples gives the call's distance from the function's first line.
  return operations[which](x) + 1;
}

word test(int unseen) {
  word sum = 1;
  for (word i = 0; i < RUNS; i++)
    sum = apply(pick(i, unseen), sum);
  return sum;
}
