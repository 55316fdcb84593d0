// After an edit, the unchanged function keeps its profile, the edited one that of its unchanged
// call, and a note counts them.
// { dg-options "-Werror" }
//   { dg-final { count-indirect == 0 unchanged } }
//   { dg-final { scan-remark {promoted call to triple in edited} } }
//   { dg-final { scan-remark {still applies to \d+ of the \d+ functions .* in part to 1 more} } }
#include "test.h"

static word triple(word x) { return x * 3; }
static word bump(word x) { return x + 5; }
operation volatile operations[] = {triple, bump};

OPAQUE word edited(word x, int which) {
#ifndef TRAINING
  while (x % 4 == 0 && x)
    x /= 2;
#endif
  return which > 1 ? 0 : operations[which](x) + 2;
}
OPAQUE word unchanged(word x, int which) { return operations[which](x) + 1; }

word test(int unseen) {
  word sum = 1;
  for (word i = 0; i < RUNS; i++)
    sum = edited(unchanged(sum, unseen), i % 2);
  return sum;
}
