// A clone of an inline function does not keep GCC's LTO from making the original local.
// { dg-build default -lto yes -flags {-rdynamic -fuse-ld=gold} -set {aggressive version-loops=off} }
//   { dg-final { scan-remark {cloned version \w+ in apply} } }
//   { dg-final { scan-symbol-not {[TW] (_Z5applyPFmmEm|apply\(.*\))\n} } }
#include "test.h"

NOINLINE inline word apply(operation step, word x) {
  for (int i = 0; i < HIDE(100); i++)
    x = step(x) + i;
  return x;
}

word apply_unseen(operation step, word x) { return apply(step, x); }

#include "three-callers.h"
