// The same as wrapped.c, for a mangled name. A template in another unit still reaches its clones.
// { dg-setup -units {other wrapper} -lto no -set {version-loops=off max-targets=1 clone-growth=400} }
// { dg-build wrapped -flags -Wl,--wrap=_Z5applyPFmmEm }
//   { dg-final { count-calls {_Z5apply\S*callheat\S*} == 0 test } }
// { dg-build function -units other }
//   { dg-final { count-indirect == 0 } }
// { dg-build template -units other -flags -DTEMPLATE }
//   { dg-final { count-indirect == 0 } }
// { dg-build wrapped-template -flags {-DTEMPLATE -Wl,--wrap=_Z5applyIvEmPFmmEm} }
//   { dg-final { count-calls {_Z5apply\S*callheat\S*} == 0 test } }
#include "test.h"

#ifdef TEMPLATE
#define GENERIC template <class = void>
#else
#define GENERIC
#endif
GENERIC word apply(operation step, word x);

#if defined UNIT_other && defined TEMPLATE
template <class>
word apply(operation step, word x) {
  return step(x) + 1;
}
template word apply<>(operation, word);
#elif defined UNIT_other
word apply(operation step, word x) { return step(x) + 1; }
#elif defined UNIT_wrapper && defined TEMPLATE
PLAIN word __real__Z5applyIvEmPFmmEm(operation step, word x);
PLAIN __attribute__((no_profile_instrument_function)) word __wrap__Z5applyIvEmPFmmEm(operation step,
                                                                                     word x) {
  return __real__Z5applyIvEmPFmmEm(step, x) + 1;
}
#elif defined UNIT_wrapper
PLAIN word __real__Z5applyPFmmEm(operation step, word x);
PLAIN __attribute__((no_profile_instrument_function)) word __wrap__Z5applyPFmmEm(operation step,
                                                                                 word x) {
  return __real__Z5applyPFmmEm(step, x) + 1;
}
#else
#include "three-callers.h"
#endif
