// Samples that give variables as the targets of a virtual call do not break the link.
// { dg-setup -profile samples -options -g -units other -set aggressive }
//   { dg-final { count-indirect == 0 } }
#include "test.h"

struct base {
  virtual word get(word x) const { return x; }
};
base *make();

#ifdef UNIT_other
struct heir : base {
  static word total;
  static thread_local word own;
  word get(word x) const override { return x * 3 + total++ + own++; }
};
word heir::total;
thread_local word heir::own;
base *make() { return new heir; }
#else
PLAIN OPAQUE word apply(const base *object, word x) {
  return object->get(x) + 1;
}

word test(int unseen) {
  const base *object = make();
  word sum = unseen;
  for (word i = 0; i < RUNS; i++)
    sum = apply(object, sum);
  return sum;
}
#endif
