// A widened bit-field store leaves the members alone that C++ puts into the class's tail padding.
// { dg-build default }
//   { dg-final { scan-remark-not {widened .* in update} } }
//   { dg-final { scan-remark {widened .* in store_inner} } }
#include "test.h"

struct root {
  long id = 0;
};
struct flags : virtual root {
  unsigned state : 4 = 0, length : 20 = 0;
};
struct node : flags {
  char mark = 0;
};
struct inner_padding {
  unsigned state : 4 = 0, length : 20 = 0;
  int next = 0;
};

PLAIN OPAQUE void update(flags *base, node *derived, unsigned state, char mark) {
  base->state = state;
  derived->mark = mark;
  if (derived->id >= 0)
    base->state = state + 1;
}
PLAIN OPAQUE void store_inner(inner_padding *object, unsigned state) { object->state = state; }

word test(int unseen) {
  node object;
  inner_padding other;
  for (word i = unseen; i < RUNS; i++) {
    update(&object, &object, i, i & 127);
    store_inner(&other, i);
    CHECK(object.mark == (i & 127) && other.state == (i & 15));
  }
  return object.state;
}
