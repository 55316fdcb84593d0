// Statements that make a function too large for GCC to inline at -O2, and not for callheat.
#pragma once

#include "test.h"
#include <sys/resource.h>

#define MIX(n) value = (value ^ value >> ((n) % 13 + 1)) * (2 * (n) + 1);
#define MIX4(n) MIX(n) MIX(n + 1) MIX(n + 2) MIX(n + 3)
#define MIX16 MIX4(1) MIX4(5) MIX4(9) MIX4(13)

INLINE void limit_stack(word bytes) {
  struct rlimit limit;
  CHECK(getrlimit(RLIMIT_STACK, &limit) == 0);
  limit.rlim_cur = bytes;
  CHECK(setrlimit(RLIMIT_STACK, &limit) == 0);
}
