// An allocator with tcmalloc's __hot_cold_t overloads receives the hints.
// { dg-setup -heap yes -lto no }
//   { dg-final { scan-stderr {8000 hot, 32000 cold} } }
// { dg-build external -foreign allocator -set heap-allocator=external -lto both }
//   { dg-final { scan-symbol-not callheat_malloc } }
// { dg-build preloaded -preload allocator }
#ifdef UNIT_main
#define LISTS_HERE
#endif
#include "lists.h"

#ifdef UNIT_main
INLINE void *hot_block() { return new node; }
INLINE void *cold_block() { return new node; }
INLINE void release(void *block) { delete static_cast<node *>(block); }
#else
enum class __hot_cold_t : unsigned char {};
static int hints[2];

void *operator new(word bytes) { return malloc(bytes); }
void *operator new(word bytes, __hot_cold_t hint) {
  hints[static_cast<int>(hint) > 128]++;
  return malloc(bytes);
}
void operator delete(void *block) noexcept { free(block); }
void operator delete(void *block, word) noexcept { free(block); }

__attribute__((destructor)) static void report() {
  fprintf(stderr, "%d hot, %d cold\n", hints[1], hints[0]);
}
#endif
