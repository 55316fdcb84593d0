// The other unit makes no clone after all. To gold, the missing clone's address is not null.
// { dg-setup -units other -set {version-loops=off max-targets=1 clone-growth=400} }
//   { dg-final { scan-remark-not {cloned version} } }
// { dg-build bfd -lto no }
// { dg-build gold -flags -fuse-ld=gold }
#include "test.h"

word apply(operation step, word x);

#ifndef UNIT_other
#include "three-callers.h"
#elif defined TRAINING
word apply(operation step, word x) { return step(x) + 1; }
#else
word apply(operation step, word x) { return step(x % 3 ? x : ~x) + 1; }
#endif
