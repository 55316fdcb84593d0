// Targets whose helper reads their return address see one call site. The helper's callers' own
// callers read nothing of theirs, and are promoted.
// { dg-options "-fno-omit-frame-pointer -fno-optimize-sibling-calls -Wno-frame-address" }
// { dg-final { scan-remark "did not promote call to first in .*: calling convention mismatch" } }
// { dg-final { scan-remark "did not promote call to second in .*: calling convention mismatch" } }
// { dg-final { scan-remark "promoted call to outer in" } }
#include "test.h"

NOINLINE static char *helper(void) { return __builtin_return_address(1); }
NOINLINE static char *first(void) { return helper(); }
NOINLINE static char *second(void) { return helper() + 1; }
NOINLINE static char *outer(void) { return first(); }
static char *(*volatile targets[])(void) = {first, second, outer};

OPAQUE char *call(word which) { return HIDE(targets[which]()) - which; }

word test(int unseen) {
  for (word i = 0; i < RUNS; i++)
    CHECK(call(0) == call(1) && targets[2]());
  return unseen;
}
