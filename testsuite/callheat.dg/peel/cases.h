// Sixteen cases that GCC can neither merge nor turn into a table of values.
#include "test.h"

#define CASE(n)                                                                                    \
  case n:                                                                                          \
    __asm__ volatile("# case " #n);                                                                \
    x = x * (2 * n + 3) + n;                                                                       \
    break;
#define LOW_CASES CASE(0) CASE(1) CASE(2) CASE(3) CASE(4) CASE(5) CASE(6) CASE(7)
#define HIGH_CASES CASE(8) CASE(9) CASE(10) CASE(11) CASE(12) CASE(13) CASE(14) CASE(15)
