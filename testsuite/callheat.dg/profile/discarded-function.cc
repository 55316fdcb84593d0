// GCC drops the body of a destructor whose vtable is unused. Training must not name it after that.
// { dg-build default -units other -flags {-fno-inline -fvisibility-inlines-hidden} }
//   { dg-final { scan-remark {promoted call to heir::get} } }
#include "test.h"

struct base {
  virtual ~base() { HIDE(0); }
  virtual word get(word x) const { return x; }
};
base *make();

#ifdef UNIT_other
struct heir : base {
  word get(word x) const override { return x * 3 + 1; }
};
base *make() { return new heir; }
#else
struct unused : virtual base {
  word get(word x) const override { return x; }
};

word test(int unseen) {
  base *object = make();
  word sum = unseen;
  for (word i = 0; i < RUNS; i++)
    sum = HIDE(object)->get(sum);
  object->~base();
  return sum;
}
#endif
