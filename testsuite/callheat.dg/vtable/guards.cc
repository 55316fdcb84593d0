// Classes in an anonymous namespace are guarded on their vtables, so the hot path loads no slot.
//   { dg-final { count-indirect < 3000 } }
// { dg-build on -set vtable-guards=on }
//   { dg-final { count-loads <= 100000 measure } }
//   { dg-final { scan-remark-times {promoted call .* in measure by vtable} 3 } }
// { dg-build off -set vtable-guards=off -lto no }
//   { dg-final { count-loads >= 200000 measure } }
//   { dg-final { scan-remark-not {by vtable} } }
// { dg-build gcov -profile gcov -lto no }
#include "test.h"

namespace {
struct shape {
  virtual word grow(word x) const = 0;
};
template <int Factor>
struct scaled : shape {
  word grow(word x) const override { return x * Factor + 1; }
};
const scaled<3> a;
const scaled<5> b;
const scaled<7> c;
const scaled<9> d;
}  // namespace
const void *volatile shapes[] = {&a, &b, &c, &d};

PLAIN OPAQUE word measure(const void *object, word x) {
  return static_cast<const shape *>(object)->grow(x) + 1;
}

word test(int unseen) {
  word sum = 1;
  for (word i = 0; i < RUNS; i++)
    sum = measure(shapes[pick(i, unseen)], sum);
  return sum;
}
