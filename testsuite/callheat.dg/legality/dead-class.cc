// The class of training is unused in the optimized program, and its method calls an undefined function.
// { dg-options "-ffunction-sections -fdata-sections -Wl,--gc-sections -fno-devirtualize-speculatively" }
//   { dg-final { scan-symbol-not {[TtWV] \S*uploader} } }
// { dg-build other-unit -units other }
// { dg-build same-unit -flags -DSAME_UNIT }
#include "test.h"

struct step {
  virtual word apply(word x) const { return x + 1; }
};
struct uploader : step {
  word apply(word) const override;
};
word transmit(word);

#if defined UNIT_other || defined SAME_UNIT
word uploader::apply(word x) const { return transmit(x) + 1; }
#endif

#ifdef UNIT_main
OPAQUE word repeat(const step *object, word x) {
  for (word i = 0; i < RUNS; i++)
    x = HIDE(object)->apply(x);
  return x;
}

#ifdef TRAINING
OPAQUE word transmit(word x) { return x; }
word test(int unseen) { return repeat(new uploader, unseen); }
#else
word test(int unseen) { return repeat(new step, unseen); }
#endif
#endif
