// Cases at 55 and 35 in a hundred are tested ahead of the table, unless an option says otherwise.
// { dg-build default }
//   { dg-final { count-indirect < 15000 } }
//   { dg-final { scan-remark {peeled case 5 in step} } }
//   { dg-final { scan-remark {peeled case 12 in step} } }
// { dg-build gcov -profile gcov }
//   { dg-final { count-indirect < 15000 } }
// { dg-setup -lto no }
// { dg-build off -set peel=off }
//   { dg-final { count-indirect > 40000 } }
// { dg-build calls -set mode=calls }
//   { dg-final { count-indirect > 40000 } }
// { dg-build tables -set {mode=tables summary} }
//   { dg-final { count-indirect < 15000 } }
//   { dg-final { scan-remark {tables: peeled 1 of 1 sites} } }
//   { dg-final { scan-remark {tables peeled by index: 1} } }
// { dg-build table-max-targets -set table-max-targets=1 }
//   { dg-final { count-indirect > 44000 } }
//   { dg-final { count-indirect < 46000 } }
// { dg-build max-targets -set max-targets=1 }
//   { dg-final { count-indirect > 44000 } }
//   { dg-final { count-indirect < 46000 } }
// { dg-build table-min-share -set table-min-share=40 }
//   { dg-final { count-indirect > 44000 } }
//   { dg-final { count-indirect < 46000 } }
// { dg-build table-min-remaining -set table-min-remaining=60 }
//   { dg-final { count-indirect == 100000 } }
//   { dg-final { scan-remark {did not peel any case in step: too small a share} } }
// { dg-build no-jump-tables -flags -fno-jump-tables }
//   { dg-final { count-indirect == 0 } }
#include "cases.h"

OPAQUE word step(int kind, word x) {
  switch (kind) { LOW_CASES HIGH_CASES }
  return x;
}

word test(int unseen) {
  word sum = 1;
  for (word i = 0; i < RUNS; i++) {
    const int share = percent(i);
    sum = step(unseen ? share - 40 : share < 55 ? 5 : share < 90 ? 12 : (int)percent(~i) % 16, sum);
  }
  return sum;
}
