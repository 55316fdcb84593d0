// A wrapper that cannot be cloned, or that another definition may replace, keeps its plain call.
// { dg-setup -heap yes -lto no }
//   { dg-final { scan-stderr mixed } }
// { dg-build not-cloneable -flags -DATTRIBUTE=OPAQUE }
//   { dg-final { scan-remark {did not clone .*the function cannot be cloned} } }
// { dg-build interposable -flags {-DATTRIBUTE=NOINLINE -fPIC} }
//   { dg-final { scan-remark {did not clone allocate in test: another definition may replace the function} } }
#define LISTS_HERE
#include "lists.h"

ATTRIBUTE void *allocate(void) { return HIDE(malloc(sizeof(struct node))); }
INLINE void *hot_block(void) { return allocate(); }
INLINE void *cold_block(void) { return allocate(); }
INLINE void release(void *block) { free(block); }
