// Hot and cold blocks come through the same two wrappers, in other units, and end up apart.
// { dg-setup -heap yes -units {outer inner} }
// { dg-build default }
//   { dg-final { scan-stderr apart } }
//   { dg-final { scan-remark {hinted call to malloc .* as cold \(\d+ bytes\)} } }
//   { dg-final { scan-remark {as hot} } }
//   { dg-final { scan-remark {cloned version \w+ in outer for heap contexts} } }
// { dg-build partitions -flags -flto-partition=max -lto yes }
//   { dg-final { scan-stderr apart } }
// { dg-setup -lto no }
// { dg-build gold -flags -fuse-ld=gold }
//   { dg-final { scan-stderr apart } }
// { dg-build min-bytes -set heap-min-bytes=100000000 }
//   { dg-final { scan-stderr mixed } }
//   { dg-final { count-calls callheat_hinted_call == 0 } }
// { dg-build no-growth -set clone-growth=0 }
//   { dg-final { scan-stderr mixed } }
//   { dg-final { scan-remark {did not clone .*the growth budget is spent} } }
// { dg-build off -set heap=off }
//   { dg-final { scan-stderr mixed } }
//   { dg-final { scan-symbol-not callheat_malloc } }
// { dg-build external -set heap-allocator=external }
//   { dg-final { scan-stderr mixed } }
//   { dg-final { scan-symbol-not {callheat_(malloc|hinted|heap)} } }
// { dg-build sanitizer -flags -fsanitize=address }
//   { dg-final { count-calls callheat_hinted_call == 0 } }
// { dg-build static -flags -static }
//   { dg-final { count-calls callheat_hinted_call == 0 } }
#ifdef UNIT_main
#define LISTS_HERE
#endif
#include "lists.h"

void *outer(word bytes), *inner(word bytes);

#if defined UNIT_inner
NOINLINE void *inner(word bytes) {
  void *block = malloc(bytes);
  CHECK(block);
  return block;
}
#elif defined UNIT_outer
NOINLINE void *outer(word bytes) { return HIDE(inner(bytes)); }
#else
INLINE void *hot_block(void) { return outer(sizeof(struct node)); }
INLINE void *cold_block(void) { return outer(sizeof(struct node)); }
INLINE void release(void *block) { free(block); }
#endif
