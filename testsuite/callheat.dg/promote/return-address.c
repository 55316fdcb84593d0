// Targets that read their return address see one call site, as they do without guards.
// { dg-final { scan-remark "did not promote call to first in .*: calling convention mismatch" } }
#include "test.h"

NOINLINE static void *first(void) { return __builtin_return_address(0); }
NOINLINE static void *second(void) { return (char *)__builtin_return_address(0) + 1; }
static void *(*volatile targets[])(void) = {first, second};

OPAQUE char *call(word which) { return HIDE((char *)targets[which]()) - which; }

word test(int unseen) {
  for (word i = 0; i < RUNS; i++)
    CHECK(call(0) == call(1));
  return unseen;
}
