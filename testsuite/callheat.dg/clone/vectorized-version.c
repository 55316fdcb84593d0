// A loop version is vectorized with an inlined target, one of whose branches is so rare that its
// count scales to zero.
// { dg-build default -set {caller-clones=off aggressive=on} }
//   { dg-final { scan-remark "versioned the loop around a call to clamp" } }
#include "test.h"

static unsigned clamp(unsigned x) { return x & 1 ? x + 6235 : x >> 7; }
unsigned odd;
static unsigned flip(unsigned x) { return x ^ 0x55; }

OPAQUE unsigned fold(const unsigned *values, unsigned count, unsigned (*step)(unsigned)) {
  unsigned sum = count;
  for (unsigned index = 0; index < count; index++)
    sum += step(values[index] | odd);
  return sum;
}

word test(int unseen) {
  static unsigned values[64];
  word sum = HIDE(&clamp)(2);
  odd = !unseen;
  for (unsigned i = 0; i < 10000; i++) {
    values[i % 64] = i * 0x9e3779b9;
    sum += fold(values, 1 + i % 12, i % 3 ? clamp : flip);
  }
  for (unsigned i = 0; i < 100000; i++)
    sum += HIDE(&clamp)(1);
  return sum;
}
