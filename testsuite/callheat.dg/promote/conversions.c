// A target whose types convert is inlined. One whose values are reinterpreted, or that needs other
// processor features, is called directly but never inlined.
// { dg-setup -set aggressive }
//   { dg-final { count-indirect == 0 } }
//   { dg-final { count-calls converted == 0 } }
//   { dg-final { count-calls narrow > 34000 } }
//   { dg-final { count-calls wide_vectors > 24000 } }
//   { dg-final { scan-remark {narrow, never to be inlined} } }
#include "test.h"

static long converted(long x) { return x / 2 + 77; }
static word narrow(unsigned x) { return x * 3UL; }
// Its body needs no such instruction, so it runs on any processor.
__attribute__((target("avx2"))) static word wide_vectors(word x) { return x + 5; }
operation volatile operations[] = {(operation)converted, (operation)narrow, wide_vectors,
                                   wide_vectors};

word test(int unseen) {
  word sum = 1;
  for (word i = 0; i < RUNS; i++)
    sum += operations[pick(i, unseen)](sum & 0xffff);
  return sum;
}
