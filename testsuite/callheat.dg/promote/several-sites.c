// Three calls in one function, at 100000, 50000 and 10 executions, and the options that choose.
// { dg-build default -set coverage=100 }
//   { dg-final { count-indirect == 10 } }
// { dg-setup -lto no }
// { dg-build skip -set {skip=1 coverage=100 inline-growth=0} }
//   { dg-final { count-indirect > 99000 } }
//   { dg-final { count-indirect < 101000 } }
//   { dg-final { scan-remark {outside the range of skip and limit} } }
// { dg-build limit -set {limit=1 coverage=100} }
//   { dg-final { count-indirect == 50010 } }
// { dg-build coverage -set coverage=50 }
//   { dg-final { count-indirect == 50010 } }
//   { dg-final { scan-remark {hotter sites already cover} } }
// { dg-build aggressive -set aggressive }
//   { dg-final { count-indirect == 0 } }
#include "test.h"

static word triple(word x) { return x * 3; }
static word fold(word x) { return x ^ x >> 9; }
static word bump(word x) { return x + 5; }
operation volatile operations[] = {triple, fold, bump, fold};

word test(int unseen) {
  word sum = 1;
  for (word i = 0; i < RUNS; i++) {
    sum = operations[pick(i, unseen)](sum);
    if (HIDE(i) % 2)
      sum = operations[pick(~i, unseen)](sum);
    if (HIDE(i) % 10000 == 0)
      sum = operations[unseen](sum);
  }
  return sum;
}
