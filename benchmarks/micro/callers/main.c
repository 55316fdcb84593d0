/* A dozen callers of one loop, each with its own small callback. */
#include <stdio.h>
#include <stdlib.h>

unsigned fold(const unsigned *values, int count, unsigned (*step)(unsigned));

enum { count = 1000 };
static unsigned values[count];

#define CALLERS(row) row(1) row(2) row(3) row(4) row(5) row(6) row(7) row(8) row(9) row(10) row(11) row(12)
#define DEFINE(n)                                                                                  \
  static unsigned step_##n(unsigned value) { return (value ^ (n)) + (value >> (n)); }              \
  __attribute__((noinline)) static unsigned caller_##n(void) { return fold(values, count, step_##n); }
#define CALL(n) sum += caller_##n();
CALLERS(DEFINE)

int main(int argc, char **argv) {
  const long rounds = argc > 1 ? strtol(argv[1], NULL, 10) : 0;
  unsigned sum = 0;
  for (long round = 0; round < rounds; round++) {
    values[round % count] += sum;
    CALLERS(CALL)
  }
  printf("%u\n", sum);
  return 0;
}
