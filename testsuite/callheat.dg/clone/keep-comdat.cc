// Two units compile an inline function differently, and the linker prefers the one that never ran.
// { dg-setup -units {cold hot} -lto no }
// { dg-build on -set keep-comdat=on }
//   { dg-final { count-indirect < 3000 } }
// { dg-build off -set keep-comdat=off }
// { dg-build whole -set keep-comdat=on -lto yes }
//   { dg-final { count-indirect < 3000 } }
#include "test.h"

extern operation volatile operations[4];
word hot_user(int unseen);

#ifndef UNIT_main
inline word shared(word x, int which) {
#ifdef UNIT_cold
  if (which > 100)
    __builtin_abort();
#endif
  return operations[which](x) + 1;
}
#endif

#if defined UNIT_cold
word (*volatile cold_pointer)(word, int) = shared;
#elif defined UNIT_hot
word hot_user(int unseen) {
  word sum = 1;
  for (word i = 0; i < RUNS; i++)
    sum = shared(sum, pick(i, unseen));
  return sum;
}
#else
template <int Factor>
word scale(word x) {
  return x * Factor;
}
operation volatile operations[4] = {scale<3>, scale<5>, scale<7>, scale<9>};
word test(int unseen) { return hot_user(unseen); }
#endif
