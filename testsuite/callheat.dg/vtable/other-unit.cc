// Two calls on objects of four equally common classes from another unit share one guard.
// { dg-setup -units other }
//   { dg-final { count-indirect < 6000 } }
//   { dg-final { scan-remark {by vtable} } }
// { dg-build separate -lto no }
// { dg-build whole -lto yes }
//   { dg-final { count-loads <= 100000 measure } }
//   { dg-final { count-calls _ZNK.* == 0 } }
// { dg-build partitions -lto yes -flags -flto-partition=max }
//   { dg-final { count-loads <= 100000 measure } }
// { dg-build gold -flags -fuse-ld=gold -lto no }
#include "test.h"

struct shape {
  virtual word area() const = 0;
  virtual word sides() const = 0;
};
extern const shape *volatile shapes[5];

#ifdef UNIT_other
template <int Sides>
struct polygon : shape {
  word area() const override { return Sides * 100; }
  word sides() const override { return Sides; }
};
namespace {
struct circle : shape {
  word area() const override { return 314; }
  word sides() const override { return 0; }
};
}  // namespace
const shape *volatile shapes[5] = {new polygon<3>, new polygon<4>, new polygon<5>, new circle,
                                   new polygon<6>};
#else
PLAIN OPAQUE word measure(const shape *object) { return object->area() * 7 + object->sides(); }

word test(int unseen) {
  word sum = 1;
  for (word i = 0; i < RUNS; i++)
    sum = sum * 3 + measure(shapes[percent(i) % (4 + unseen)]);
  return sum;
}
#endif
