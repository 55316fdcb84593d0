// Training tells a site that follows a pattern from one that does not, and so for targets.
// { dg-setup -lto no }
// { dg-build min-mispredict -set min-mispredict=10 }
//   { dg-final { count-indirect == 100000 steady } }
//   { dg-final { count-indirect == 0 erratic } }
//   { dg-final { scan-remark {in steady: the site is predictable} } }
// { dg-build by-count -set {rank=count max-targets=1 aggressive} }
//   { dg-final { scan-remark {promoted call to triple in erratic} } }
//   { dg-final { count-indirect < 41000 erratic } }
// { dg-build by-mispredictions -set {rank=mispredictions max-targets=1 aggressive} }
//   { dg-final { scan-remark {promoted call to (fold|bump) in erratic} } }
//   { dg-final { count-indirect > 70000 erratic } }
#include "test.h"

static word triple(word x) { return x * 3; }
static word fold(word x) { return x ^ x >> 9; }
static word bump(word x) { return x + 5; }
operation volatile operations[] = {triple, fold, bump};

OPAQUE word steady(word x, int which) { return operations[which](x) + 1; }
OPAQUE word erratic(word x, int which) { return operations[which](x) + 2; }

word test(int unseen) {
  word sum = 1;
  for (word i = 0; i < RUNS; i++)
    sum = erratic(steady(sum, unseen), i < RUNS * 6 / 10 ? 0 : 1 + percent(i) % 2);
  return sum;
}
