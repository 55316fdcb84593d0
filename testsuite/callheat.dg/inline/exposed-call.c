// Inlining a hot call can make an indirect call direct, which the size estimates have to follow.
// { dg-options "-fno-ipa-cp" }
// { dg-build default -set {aggressive=on mode=none} }
//   { dg-final { scan-remark "inlined hot call to apply" } }
#include "test.h"

volatile word sink;
static word twice(word x) { return 2 * x; }
static word thrice(word x) { return 3 * x; }

#define STIR(x) sink = (x) ^ sink, sink = (x) + sink, sink = (x)*sink, sink = (x)-sink
#define MUCH(x) STIR(x), STIR((x) + 1), STIR((x) + 2), STIR((x) + 3)
static word apply(word (*step)(word), word x) {
  MUCH(x), MUCH(x + 4), MUCH(x + 8), MUCH(x + 12);
  return step(x);
}

word test(int unseen) {
  word sum = 0;
  for (word i = 0; i < RUNS; i++)
    sum += apply(twice, i) + apply(thrice, i + unseen) + apply(twice, sum);
  return sum;
}
