// A function with a loop that never ran, and that is cold as a whole, is compiled.
#include "test.h"

__attribute__((cold)) OPAQUE void report(word x) { __builtin_printf("%lu\n", x); }

OPAQUE word report_sum(const word *values, word count) {
  word sum = 0;
  report(count);
  for (word i = 0; i < count; i++)
    sum += values[i] > 5 ? values[i] : 1;
  return sum;
}

word test(int unseen) { return unseen ? report_sum((word[]){1, 7, 9}, HIDE(3)) : 0; }
