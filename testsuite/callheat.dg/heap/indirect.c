// A call through a pointer is promoted to the clone that its context needs.
// { dg-setup -heap yes -units other }
//   { dg-final { scan-stderr apart } }
//   { dg-final { scan-remark {promoted call to allocate's clone} } }
// { dg-build default }
// { dg-build partitions -flags -flto-partition=max -lto yes }
#ifdef UNIT_main
#define LISTS_HERE
#endif
#include "lists.h"

extern void *(*volatile allocator)(word);

#ifdef UNIT_other
NOINLINE static void *allocate(word bytes) { return HIDE(calloc(1, bytes)); }
void *(*volatile allocator)(word) = allocate;
#else
INLINE void *hot_block(void) { return allocator(sizeof(struct node)); }
INLINE void *cold_block(void) { return allocator(sizeof(struct node)); }
INLINE void release(void *block) { free(block); }
#endif
