// The versions of a target_clones function are local to the unit that defines them.
// { dg-setup -units caller }
#include "test.h"

__attribute__((target_clones("default", "avx2"))) word scale(word);

#ifdef UNIT_caller
word test(int unseen) { return scale(unseen + 1); }
#else
__attribute__((target_clones("default", "avx2"))) word scale(word x) { return x * 3; }
#endif
