// Calls through pointers to plain and virtual members are promoted.
//   { dg-final { count-indirect < 3000 } }
#include "test.h"

struct machine {
  word triple(word x) { return x * 3; }
  word add(word x) { return x + step; }
  virtual word fold(word x) { return x ^ x >> 5; }
  virtual word invert(word x) { return ~x; }
  word step = 9;
};
word (machine::*members[])(word) = {&machine::triple, &machine::add, &machine::fold,
                                    &machine::invert};

word test(int unseen) {
  machine object;
  word sum = 1;
  for (word i = 0; i < RUNS; i++)
    sum = (HIDE(&object)->*HIDE(+members)[pick(i, unseen)])(sum);
  return sum;
}
