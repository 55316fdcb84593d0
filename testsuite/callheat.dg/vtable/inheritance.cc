// Guards through a second base and a virtual base adjust `this` as the thunks do.
//   { dg-final { count-indirect < 6000 } }
#include "test.h"

struct left {
  virtual ~left() {}
  word padding = 1;
};
struct right {
  virtual word get() const { return own; }
  word own = 2;
};
struct both : left, right {
  word get() const override { return value + own + padding; }
  word value = 30;
};
struct middle : left, virtual right {
  word get() const override { return value * own; }
  word value = 400;
};
// Inherits the method, but has its virtual base at another distance.
struct bottom : middle {
  word more[5] = {};
};
right *volatile objects[] = {new both, new middle, new bottom, new right};

word test(int unseen) {
  word sum = 1;
  for (word i = 0; i < RUNS; i++)
    sum = sum * 3 + objects[pick(i, unseen)]->get();
  return sum;
}
