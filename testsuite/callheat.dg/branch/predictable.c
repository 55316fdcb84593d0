// A branch with a regular pattern stays a branch, where GCC would make a conditional move.
// { dg-build on -set keep-branches=on }
//   { dg-final { scan-remark {kept a branch in alternate} } }
//   { dg-final { scan-code-not cmov alternate } }
//   { dg-final { scan-code cmov choose } }
// { dg-build off -set keep-branches=off -lto no }
//   { dg-final { scan-code cmov alternate } }
#include "test.h"

OPAQUE word alternate(word a, word b, word c, word d) { return a < b ? c + 5 : d; }
OPAQUE word choose(word a, word b, word c, word d) { return a < b ? c + 5 : d; }

word test(int unseen) {
  word sum = 0;
  for (word i = 0; i < RUNS; i++)
    sum = choose(percent(i), 50, alternate(unseen ? percent(i) % 3 : i % 3, 1, sum, i) * 3, sum + i);
  return sum;
}
