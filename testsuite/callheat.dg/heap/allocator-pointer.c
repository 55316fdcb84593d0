// An allocator that is called through a pointer gets contexts and hints, and the guard lets other
// targets through.
// { dg-setup -heap yes }
//   { dg-final { scan-stderr apart } }
//   { dg-final { scan-remark {promoted call to malloc .*for the heap runtime} } }
//   { dg-final { scan-remark {inlined call to free .*from the heap runtime} } }
//   { dg-final { scan-remark {hinted call to malloc .* as hot} } }
//   { dg-final { scan-remark {hinted call to malloc .* as cold} } }
#define LISTS_HERE
#include "lists.h"

static word custom_count;
static void *allocate_custom(word bytes) { return custom_count++, malloc(bytes); }

static struct {
  void *(*volatile allocate)(word);
  void (*volatile release)(void *);
} hooks = {malloc, free};

NOINLINE static void *allocate(void) { return HIDE(hooks.allocate(sizeof(struct node))); }
INLINE void *hot_block(void) { return allocate(); }
INLINE void *cold_block(void) { return allocate(); }
INLINE void release(void *block) { hooks.release(block); }

#ifndef TRAINING
__attribute__((destructor)) static void use_other_target(void) {
  hooks.allocate = allocate_custom;
  free(allocate());
  CHECK(custom_count == 1);
}
#endif
