// One call with three targets, at 40, 35 and 25 in a hundred, and a fourth that training never
// sees.
#include "test.h"

static word first(word x) { return x * 3 + 1; }
static word second(word x) { return x ^ x >> 7; }
static word third(word x) { return x + 11; }
static word fourth(word x) { return ~x; }
operation volatile operations[] = {first, second, third, fourth};

word test(int unseen) {
  word sum = 1;
  for (word i = 0; i < RUNS; i++)
    sum = operations[pick(i, unseen)](sum);
  return sum;
}
