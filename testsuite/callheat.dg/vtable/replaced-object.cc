// The first call may replace the object, so the second has to look at its vtable again.
// { dg-options "-std=c++17" }
//   { dg-final { count-indirect < 3000 } }
#include "test.h"
#include <new>

struct state {
  virtual void step(bool change) = 0;
  virtual word value() const = 0;
};
template <int Value>
struct stage : state {
  void step(bool change) override {
    if (change)
      new (this) stage<3 - Value>;
  }
  word value() const override { return Value; }
};

OPAQUE word advance(state *object, bool change) {
  object->step(change);
  return std::launder(object)->value();
}

word test(int unseen) {
  alignas(state) static char storage[sizeof(stage<1>)];
  state *object = new (storage) stage<1>;
  word sum = 0;
  for (word i = 0; i < RUNS; i++)
    sum = sum * 3 + advance(object, unseen ? percent(i) < 50 : i == RUNS / 2);
  return sum;
}
