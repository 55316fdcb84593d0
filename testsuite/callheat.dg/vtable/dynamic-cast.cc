// A hot dynamic_cast skips the library, whether it succeeds, moves the pointer or fails.
// { dg-build on -set cast-guards=on }
//   { dg-final { count-calls __dynamic_cast < 100 } }
// { dg-build off -set cast-guards=off -lto no }
//   { dg-final { count-calls __dynamic_cast == 100000 } }
#include "test.h"

struct source {
  virtual ~source() {}
};
struct target {
  virtual ~target() {}
  word value = 7;
};
struct after : source, target {
  after() { value = 11; }
};
struct before : target, source {};
struct distant : source, virtual target {
  word more[3] = {};
};
source *volatile objects[] = {new after, new before, new source, new distant};

word test(int unseen) {
  word sum = 1;
  for (word i = 0; i < RUNS; i++) {
    const target *found = dynamic_cast<target *>(objects[pick(i, unseen)]);
    sum = sum * 3 + (found ? found->value : 1);
  }
  return sum;
}
