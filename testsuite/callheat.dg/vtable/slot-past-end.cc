// The call now uses a slot far past the end of the trained class's vtable, and of the program.
// { dg-build default -units other -lto no }
//   { dg-final { scan-remark {promoted .* by vtable} } }
#include "test.h"

#define JOIN(a, b) a##b
#define SLOT(number) virtual void JOIN(unused, number)() = 0;
#define SLOTS_2 SLOT(__COUNTER__) SLOT(__COUNTER__)
#define SLOTS_16 SLOTS_2 SLOTS_2 SLOTS_2 SLOTS_2 SLOTS_2 SLOTS_2 SLOTS_2 SLOTS_2
#define SLOTS_128 SLOTS_16 SLOTS_16 SLOTS_16 SLOTS_16 SLOTS_16 SLOTS_16 SLOTS_16 SLOTS_16
#define SLOTS_1024 SLOTS_128 SLOTS_128 SLOTS_128 SLOTS_128 SLOTS_128 SLOTS_128 SLOTS_128 SLOTS_128

struct narrow {
  virtual word get(word x) const;
};
extern void *volatile object;

#ifdef UNIT_other
word narrow::get(word x) const { return x * 3 + 1; }
void *volatile object = new narrow;
#else
#ifdef TRAINING
using called = narrow;
constexpr word rounds = RUNS;
#else
struct called {
  SLOTS_1024 SLOTS_1024 SLOTS_1024 SLOTS_1024 SLOTS_1024
  virtual word get(word x) const = 0;
};
constexpr word rounds = 0;
#endif

PLAIN OPAQUE word call(word sum) { return static_cast<called *>(object)->get(sum); }

word test(int unseen) {
  word sum = unseen;
  for (word i = 0; i < HIDE(+rounds); i++)
    sum = call(sum);
  return sum;
}
#endif
