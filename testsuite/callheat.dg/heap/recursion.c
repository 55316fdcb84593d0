// A context keeps its temperature through recursion of any depth.
// { dg-setup -heap yes -set {heap-min-bytes=1000 clone-growth=400} }
//   { dg-final { scan-stderr apart } }
#define LISTS_HERE
#include "lists.h"

static word turn;
NOINLINE static void *descend(int depth) {
  return HIDE(depth ? descend(depth - 1) : malloc(sizeof(struct node)));
}
INLINE void *hot_block(void) { return descend(turn++ % 37); }
INLINE void *cold_block(void) { return descend(turn++ % 41); }
INLINE void release(void *block) { free(block); }
