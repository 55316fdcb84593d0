// A name with a symbol version gets no alias of ours, which the assembler would refuse.
// { dg-setup -units other -lto no -set {version-loops=off max-targets=1 clone-growth=400} }
//   { dg-final { count-indirect == 0 } }
#include "test.h"

word apply(operation step, word x);

#ifdef UNIT_other
__attribute__((symver("old_apply@OLD"))) word apply(operation step, word x) { return step(x) + 1; }
#else
#include "three-callers.h"
#endif
