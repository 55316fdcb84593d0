// Three indices share the hot block, at 60, 20 and 10 in a hundred.
// { dg-options "-fno-bit-tests" }
// { dg-setup -lto no }
// { dg-build index -set {peel-by=index table-max-targets=1} }
//   { dg-final { count-indirect > 39000 } }
//   { dg-final { count-indirect < 41000 } }
//   { dg-final { scan-remark {peeled case 9 in step by index} } }
// { dg-build target -set {peel-by=target table-max-targets=1} }
//   { dg-final { count-indirect < 11000 } }
//   { dg-final { scan-remark {peeled cases among 9 to 14 in step by target} } }
// { dg-build auto -set {peel-by=auto table-max-targets=1} -lto both }
//   { dg-final { count-indirect < 11000 } }
#include "cases.h"

OPAQUE word step(int kind, word x) {
  switch (kind) {
    LOW_CASES
  case 9:
  case 11:
  case 14:
    return x ^ x >> 3 ^ kind;
  }
  return x;
}

word test(int unseen) {
  word sum = 1;
  for (word i = 0; i < RUNS; i++) {
    const int share = percent(i);
    const int trained = share < 60 ? 9 : share < 80 ? 11 : share < 90 ? 14 : share % 8;
    sum = step(unseen ? (int)(i % 300) - 150 : trained, sum) + i;
  }
  return sum;
}
