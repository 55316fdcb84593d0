// With GCC's own speculation on, a promoted call still has one guard for each target.
// { dg-options "-fdevirtualize-speculatively -fspeculatively-call-stored-functions" }
// { dg-setup -use-flags -fdump-tree-optimized -set {max-targets=1 vtable-guards=off} -lto no }
//   { dg-final { scan-remark-times {promoted call to (first::get_value|triple)} 2 } }
//   { dg-final { scan-dump-times {if \(\S+ == (get_value|triple)\)} 2 optimized } }
// { dg-build trained }
// { dg-build plain-profile -profile gcov }
#include "test.h"

struct base {
  virtual word get_value() const = 0;
};
struct first : base {
  word get_value() const override { return 1; }
};
struct second : base {
  word get_value() const override { return 2; }
};
struct holder {
  operation step;
};
const base *volatile objects[] = {new first, new second};

static word triple(word x) { return x * 3; }
OPAQUE word add_value(const base *object, word x) { return object->get_value() + x; }
OPAQUE word run_step(const holder *given, word x) { return given->step(x) + 1; }
OPAQUE void set_step(holder *given) { given->step = triple; }

word test(int unseen) {
  holder given;
  set_step(&given);
  word sum = unseen;
  for (word i = 0; i < RUNS; i++)
    sum = run_step(&given, add_value(objects[percent(i) < 30], sum));
  return sum;
}
