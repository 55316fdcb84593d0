// GCC's own value profile, which the runtime records in place of libgcov, still reaches GCC.
// { dg-setup -lto no }
//   { dg-final { scan-code {cmp +\$0x61,} divide } }
#include "test.h"

OPAQUE word divide(word x, word divisor) { return x / divisor; }

word test(int unseen) {
  word sum = 0;
  for (word i = 0; i < RUNS; i++)
    sum += divide(i * 1000, i % 10 ? 97 + unseen : i + 1);
  return sum;
}
