// `throwing` chooses between calls that can throw and those that cannot; handlers still run.
// { dg-options "-std=c++17" }
// { dg-build any -set throwing=any }
//   { dg-final { count-indirect == 0 } }
// { dg-build only -set throwing=only -lto no }
//   { dg-final { count-indirect == 0 risky } }
//   { dg-final { count-indirect == 100000 safe } }
// { dg-build never -set throwing=never -lto no }
//   { dg-final { count-indirect == 100000 risky } }
//   { dg-final { count-indirect == 0 safe } }
#include "test.h"

static word may_throw(word x) { return x >= RUNS ? throw x : x * 3; }
static word cannot_throw(word x) noexcept { return x + 5; }
word (*volatile risky_pointer)(word) = may_throw;
word (*volatile safe_pointer)(word) noexcept = cannot_throw;

PLAIN OPAQUE word risky(word x) {
  try {
    return risky_pointer(x);
  } catch (word thrown) {
    return thrown + 1;
  }
}
PLAIN OPAQUE word safe(word x) { return safe_pointer(x) + 1; }

word test(int unseen) {
  word sum = 0;
  for (word i = 0; i < RUNS; i++)
    sum += risky(i + 10 * unseen) + safe(i);
  return sum;
}
