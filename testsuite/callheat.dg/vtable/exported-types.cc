// A vtable guard exports no type information that GCC's LTO would have made local.
// { dg-build default -lto yes -flags -rdynamic }
//   { dg-final { scan-remark {promoted call to .*get_value.* by vtable} } }
//   { dg-final { scan-symbol {[a-z] (_ZTI4leaf|typeinfo for leaf)} } }
#include "test.h"

struct base {
  virtual word get_value() const { return 1; }
};
struct leaf : base {
  word get_value() const override { return 2; }
};
static base *volatile objects[] = {new leaf, new base};

word test(int unseen) {
  word sum = 0;
  for (word i = 0; i < RUNS; i++)
    sum = sum * 3 + objects[unseen]->get_value();
  return sum;
}
