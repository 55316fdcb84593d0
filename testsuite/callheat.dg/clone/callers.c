// A shared function is cloned for its callers, so that one guard is enough in each copy.
// { dg-setup -set {version-loops=off max-targets=1 clone-growth=400} }
// { dg-build on }
//   { dg-final { count-indirect < 3000 } }
//   { dg-final { scan-remark {cloned version \w+ in apply for its callers' targets} } }
// { dg-build other-unit -units other -flags -DELSEWHERE }
//   { dg-final { count-indirect < 3000 } }
// { dg-setup -lto no }
// { dg-build off -set {version-loops=off max-targets=1 caller-clones=off} }
//   { dg-final { count-indirect >= 300000 } }
//   { dg-final { scan-symbol-not {apply\.callheat} } }
// { dg-build no-growth -set {version-loops=off max-targets=1 clone-growth=0} }
//   { dg-final { count-indirect >= 300000 } }
//   { dg-final { scan-symbol-not {apply\.callheat} } }
// { dg-build edited -flags -DEDITED }
// { dg-build not-cloneable -flags -DATTRIBUTE=OPAQUE }
//   { dg-final { scan-symbol-not {apply\.callheat} } }
// { dg-build interposable -library other -flags -DELSEWHERE }
//   { dg-final { scan-remark-not {cloned .* in test} } }
#include "test.h"

#ifndef ATTRIBUTE
#define ATTRIBUTE NOINLINE
#endif
word apply(operation step, word x);

#if defined UNIT_other || !defined ELSEWHERE
ATTRIBUTE word apply(operation step, word x) {
#if defined EDITED && !defined TRAINING
  while (x % 3 == 1)
    x = step(x / 3);
#endif
  for (int i = 0; i < HIDE(100); i++)
    x = step(x) + i;
  return x;
}
#endif

#ifdef UNIT_main
static word triple(word x) { return x * 3; }
static word fold(word x) { return x ^ x >> 9; }
static word bump(word x) { return x + 5; }
static word invert(word x) { return ~x; }
operation volatile operations[] = {triple, fold, bump, invert, triple};

word test(int unseen) {
  word sum = 1;
  for (word i = 0; i < RUNS / 100; i++) {
    sum = apply(operations[unseen], sum);
    sum = apply(operations[unseen + 1], sum);
    sum = apply(operations[unseen + 2], sum);
    sum = apply(operations[unseen + 3], sum);
  }
  return sum;
}
#endif
