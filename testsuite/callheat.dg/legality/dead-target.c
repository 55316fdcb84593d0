// The target of training is unused in the optimized program, and calls an undefined function.
// { dg-options "-ffunction-sections -fdata-sections -Wl,--gc-sections" }
// { dg-build other-unit -units other }
// { dg-build same-unit -flags -DSAME_UNIT }
#include "test.h"

word transmit(word), upload(word);

#if defined UNIT_other || defined SAME_UNIT
word upload(word x) { return transmit(x) + 1; }
#endif

#ifdef UNIT_main
OPAQUE word repeat(operation step, word x) {
  for (word i = 0; i < RUNS; i++)
    x = step(x);
  return x;
}

#ifdef TRAINING
OPAQUE word transmit(word x) { return x; }
word test(int unseen) { return repeat(upload, unseen); }
#else
static word increment(word x) { return x + 1; }
word test(int unseen) { return repeat(increment, unseen); }
#endif
#endif
