// A call that has to be a tail call is left alone.
//   { dg-final { scan-remark-not promoted } }
//   { dg-final { scan-remark {the call must stay a tail call} } }
// { dg-build default }
// { dg-build samples -profile samples -flags -g }
// { dg-build heap -heap yes }
#include "test.h"

static word bump(word x) { return x + 3; }
operation volatile pointer = bump;
OPAQUE word forward(word x) {
  __attribute__((musttail)) return pointer(x);
}

word test(int unseen) {
  word sum = unseen;
  __builtin_free(HIDE(__builtin_malloc(1)));
  for (word i = 0; i < RUNS; i++)
    sum = forward(sum);
  return sum;
}
