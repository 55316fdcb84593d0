// A library's hints work in our program, and are plain calls in a program without the runtime.
// { dg-setup -heap yes -library other -lto no }
//   { dg-final { scan-remark {hinted call to malloc} } }
// { dg-build our-program -lto both }
//   { dg-final { scan-stderr apart } }
// { dg-build foreign-program }
//   { dg-final { run-in-foreign-program } }
//   { dg-final { scan-stderr mixed } }
#ifdef UNIT_other
#define LISTS_HERE
#endif
#include "lists.h"

#ifdef UNIT_other
NOINLINE static void *allocate(void) { return HIDE(malloc(sizeof(struct node))); }
INLINE void *hot_block(void) { return allocate(); }
INLINE void *cold_block(void) { return allocate(); }
INLINE void release(void *block) { free(block); }
#endif
