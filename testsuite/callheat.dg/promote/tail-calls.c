// A promoted tail call is a direct jump, and a long chain of them needs no stack.
// { dg-setup -set aggressive }
//   { dg-final { count-indirect == 0 } }
//   { dg-final { count-tail-calls even|odd > 99000 } }
#include "test.h"

typedef word (*state)(word, word);
extern state volatile states[3];
static int is_unseen;
#define NEXT(other, sum)                                                                           \
  (left ? states[is_unseen && percent(left) < 9 ? 2 : other](left - 1, sum) : sum)
NOINLINE static word even(word left, word sum) { return NEXT(1, sum * 3); }
NOINLINE static word odd(word left, word sum) { return NEXT(0, sum + left); }
NOINLINE static word rare(word left, word sum) { return NEXT(0, ~sum); }
state volatile states[3] = {even, odd, rare};

word test(int unseen) {
  is_unseen = unseen;
  return even(unseen ? 5000000 : RUNS, 1);
}
