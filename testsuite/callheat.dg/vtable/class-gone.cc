// The trained class is gone. To gold, the missing address point's own address is not null.
// { dg-setup -units other }
//   { dg-final { scan-remark {promoted .* by vtable} } }
// { dg-build bfd }
// { dg-build gold -flags -fuse-ld=gold }
#include "test.h"

#ifdef TRAINING
#define heir before
#else
#define heir after
#endif

struct base {
  virtual word get(word x) const = 0;
};
extern base *volatile object;

#ifdef UNIT_other
struct heir : base {
  word get(word x) const override { return x * 3 + 1; }
};
base *volatile object = new heir;
#else
word test(int unseen) {
  word sum = unseen;
  for (word i = 0; i < RUNS; i++)
    sum = object->get(sum);
  return sum;
}
#endif
