// A C table of methods can change, so the guard is on the function and not on the table.
//   { dg-final { count-indirect == 0 } }
//   { dg-final { scan-remark-not {by vtable} } }
#include "test.h"

struct methods {
  operation apply;
};
struct object {
  struct methods *vptr;
};
static word triple(word x) { return x * 3 + 1; }
static word invert(word x) { return ~x + 7; }
OPAQUE word send(struct object *object, word x) { return object->vptr->apply(x) + 1; }

word test(int unseen) {
  static struct methods table = {triple};
  struct object object = {&table};
  word sum = 1;
  for (word i = 0; i < RUNS; i++) {
    if (unseen && i == RUNS / 2)
      table.apply = invert;
    sum = send(&object, sum);
  }
  return sum;
}
