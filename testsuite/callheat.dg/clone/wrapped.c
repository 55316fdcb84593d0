// A call that the linker sends to a wrapper does not reach a clone of the wrapped function.
// { dg-setup -units {other wrapper} -lto no -set {version-loops=off max-targets=1 clone-growth=400} }
//   { dg-final { scan-remark {cloned version \w+ in apply} } }
// { dg-build default -flags -Wl,--wrap=apply }
#include "test.h"

word apply(operation step, word x);

#if defined UNIT_other
word apply(operation step, word x) { return step(x) + 1; }
#elif defined UNIT_wrapper
word __real_apply(operation step, word x);
// As a mock would be, it is unknown to the profile.
__attribute__((no_profile_instrument_function)) word __wrap_apply(operation step, word x) {
  return __real_apply(step, x) + 1;
}
#else
#include "three-callers.h"
#endif
