// An innermost loop whose pointer does not change is copied for each target, whatever its branches
// and exits. The calls in other loops get plain guards.
//   { dg-final { count-indirect == 0 } }
// { dg-build on -set version-loops=on }
//   { dg-final { scan-remark-times {versioned the loop .* in simple} 3 } }
//   { dg-final { scan-remark {versioned the loop .* in branching} } }
//   { dg-final { scan-remark-not {versioned the loop .* in changing} } }
// { dg-build off -set version-loops=off -lto no }
//   { dg-final { scan-remark-not versioned } }
// { dg-build aggressive -set aggressive -flags -O3 -lto no }
#include "test.h"

static word triple(word x) { return x * 3; }
static word fold(word x) { return x ^ x >> 9; }
static word bump(word x) { return x + 5; }
static word invert(word x) { return ~x; }
operation operations[] = {triple, fold, bump, invert};

OPAQUE word simple(operation step, word x, int rounds) {
  for (int i = 0; i < rounds; i++)
    x = step(x) + i;
  return x;
}

OPAQUE word branching(operation step, word x, int rounds) {
  for (int i = 0; i < rounds; i++) {
    if (x % 7 == 0) {
      x += x % 5 == 0 ? HIDE(i) : 1;
      continue;
    }
    x = step(x) + i;
    if (x % 1021 == 0)
      return x + i;
    if (x % 1031 == 0)
      break;
  }
  return x;
}

OPAQUE word nested(operation step, word x, int rounds) {
  for (int i = 0; i < rounds; i++) {
    if (x % 7 == 0) {
      for (word left = x % 5; left; left--)
        x += left * i;
      x++;
      continue;
    }
    x = step(x) + i;
    if (x % 1021 == 0)
      return x + i;
    if (x % 1031 == 0)
      break;
  }
  return x;
}

OPAQUE word changing(operation step, word x, int rounds) {
  for (int i = 0; i < rounds; i++) {
    x = step(x) + i;
    if (x % 16 == 0)
      step = operations[i % 3];
  }
  return x;
}

word test(int unseen) {
  word sum = 1;
  for (word i = 0; i < RUNS / 100; i++) {
    const operation step = operations[pick(i, unseen)];
    const int rounds = unseen ? i % 7 : 100;
    sum = branching(step, sum, rounds);
    sum = changing(step, nested(step, simple(step, sum, rounds), rounds), rounds);
  }
  return sum;
}
