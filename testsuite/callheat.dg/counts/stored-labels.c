// A function that stores the addresses of its labels is not cloned for a constant argument.
// { dg-build default }
// { dg-build unrepaired -set repair-counts=off }
//   { dg-final { scan-symbol-not {interpret\.constprop} } }
#include "test.h"

static void *stored[2];

static NOINLINE word interpret(word x, int mode) {
  if (!stored[0])
    stored[0] = &&even, stored[1] = &&odd;
  for (int step = 0; step < 8; step++)
    x = mode ? x * 7 + x / mode : x ^ x >> 3;
  goto *stored[x % 2];
even:
  return x / 2 + mode;
odd:
  return x * 3 + mode;
}

word test(int unseen) {
  word sum = unseen;
  for (word i = 0; i < RUNS; i++)
    sum += interpret(i, 0) + interpret(sum, 4);
  return sum;
}
