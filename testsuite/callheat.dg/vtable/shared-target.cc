// When many classes share a target, one guard on its address serves them all.
//   { dg-final { count-indirect == 0 } }
//   { dg-final { scan-remark {base::get.* by address} } }
//   { dg-final { scan-remark-not {by vtable} } }
#include "test.h"

struct base {
  virtual word get(word x) const { return x * 3 + 1; }
};
template <int>
struct heir : base {};
struct rebel : base {
  word get(word x) const override { return ~x; }
};
base *volatile objects[] = {new heir<0>, new heir<1>, new heir<2>,
                            new heir<3>, new heir<4>, new rebel};

word test(int unseen) {
  word sum = 1;
  for (word i = 0; i < RUNS; i++)
    sum = objects[percent(i) % (5 + unseen)]->get(sum);
  return sum;
}
