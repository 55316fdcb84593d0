// A handler that never ran stays in the section of the others, and a call that never returned in
// training passes no counts on.
#include "test.h"
#include <setjmp.h>

OPAQUE word interpret(const unsigned char *next, word x) {
  static const int offsets[] = {0, &&fold - &&triple, &&end - &&triple, &&invalid - &&triple};
triple:
  x *= 3;
  goto *(&&triple + offsets[*next++]);
fold:
  x ^= x >> 7;
  goto *(&&triple + offsets[*next++]);
invalid:
  __builtin_exit(1);
end:
  return x;
}

static jmp_buf target;
OPAQUE void jump_unless(int unseen) {
  if (!unseen)
    longjmp(target, 1);
}
OPAQUE word step(word x, int unseen) {
  if (x % 2)
    jump_unless(unseen);
  return x / 10;
}

word test(int unseen) {
  static unsigned char program[RUNS + 1];
  static word sum, i;
  for (; i < RUNS; i++) {
    program[i] = percent(i) % 2;
    if (!setjmp(target))
      sum += step(i, unseen);
  }
  program[RUNS] = 2;
  return interpret(program, sum);
}
