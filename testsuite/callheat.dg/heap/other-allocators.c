// An allocator that replaces or wraps malloc gets every call, hinted or not.
// { dg-setup -heap yes }
//   { dg-final { scan-stderr {served all} } }
// { dg-build replaced -units allocator -lto no }
//   { dg-final { scan-remark {hinted call to malloc} } }
// { dg-build replaced-under-lto -units allocator -lto yes }
//   { dg-final { scan-remark-not {(hinted|inlined) call to malloc .*(as hot|as cold|heap runtime)} } }
// { dg-build wrapped -units allocator -flags {-DWRAPPED -Wl,--wrap=malloc} -lto no }
//   { dg-final { scan-remark {hinted call to malloc} } }
// { dg-build linked -foreign allocator -lto no }
// { dg-build preloaded -preload allocator -lto no }
//   { dg-final { scan-remark {hinted call to malloc} } }
#ifdef UNIT_main
#define LISTS_HERE
#endif
#include "lists.h"

#ifdef UNIT_main
INLINE void *hot_block(void) { return malloc(sizeof(struct node)); }
INLINE void *cold_block(void) { return malloc(sizeof(struct node)); }
INLINE void release(void *block) { free(block); }
#else
static word served;
void *__libc_malloc(word), *__real_malloc(word);

#ifdef WRAPPED
void *__wrap_malloc(word bytes) {
  served += bytes == sizeof(struct node);
  return __real_malloc(bytes);
}
#else
__attribute__((used)) void *malloc(word bytes) {
  served += bytes == sizeof(struct node);
  return __libc_malloc(bytes);
}
#endif

__attribute__((destructor)) static void report(void) {
  fputs(served >= NODES + COLD_NODES ? "served all\n" : "bypassed\n", stderr);
}
#endif
