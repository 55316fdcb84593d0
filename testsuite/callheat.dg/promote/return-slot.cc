// An object that is returned in memory is built in place by each promoted target.
// { dg-options "-std=c++17" }
//   { dg-final { count-indirect < 3000 } }
#include "test.h"

struct pinned {
  explicit pinned(word value) : self(this), value(value) {}
  pinned(const pinned &) = delete;
  ~pinned() { CHECK(self == this); }
  const pinned *self;
  word value;
};
template <int Factor>
pinned make(word x) {
  return pinned(x * Factor + 1);
}
pinned (*volatile makers[])(word) = {make<3>, make<5>, make<7>, make<9>};

word test(int unseen) {
  word sum = 1;
  for (word i = 0; i < RUNS; i++)
    sum = makers[pick(i, unseen)](sum).value;
  return sum;
}
