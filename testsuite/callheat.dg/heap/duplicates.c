// Cold callers in two units, by two chains, share one clone of the allocating function.
// { dg-setup -heap yes -units {first second inner} -set {heap-min-bytes=1000 clone-growth=400} }
//   { dg-final { scan-stderr apart } }
//   { dg-final { compare_count {cold clones} [llength [lsort -unique [regexp -all -inline {inner\.callheat\.\d+(?=\S* as cold)} [read_remark]]]] == 1 } }
//   { dg-final { compare_count {clones of inner} [regexp -all {cloned version \w+ in inner} [read_remark]] <= 2 } }
// { dg-build separate -lto no }
// { dg-build partitions -flags -flto-partition=max -lto yes }
#ifdef UNIT_main
#define LISTS_HERE
#endif
#include "lists.h"

void *first(void), *second(void), *inner(word bytes);

#if defined UNIT_inner
NOINLINE void *inner(word bytes) { return HIDE(malloc(bytes)); }
#elif defined UNIT_first
NOINLINE void *first(void) { return HIDE(inner(sizeof(struct node))); }
#elif defined UNIT_second
NOINLINE void *second(void) { return HIDE(inner(sizeof(struct node) - 1)); }
#else
static int turn;
INLINE void *hot_block(void) { return inner(sizeof(struct node)); }
INLINE void *cold_block(void) { return turn++ % 2 ? first() : second(); }
INLINE void release(void *block) { free(block); }
#endif
