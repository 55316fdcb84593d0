// Every form of operator new takes a hint.
// { dg-options "-std=c++17" }
// { dg-setup -heap yes -set heap-min-bytes=1000 }
//   { dg-final { scan-stderr apart } }
//   { dg-final { count-calls callheat_hinted_call >= 30000 } }
//   { dg-final { scan-remark-times {hinted call to operator new.* as cold} 8 } }
#define LISTS_HERE
#include "lists.h"
#include <new>

constexpr std::align_val_t alignment{64};
static word hot_turn, cold_turn;

INLINE void *any_form(word form) {
  switch (form % 8) {
  case 0:
    return operator new(sizeof(node));
  case 1:
    return operator new[](sizeof(node));
  case 2:
    return operator new(sizeof(node), std::nothrow);
  case 3:
    return operator new[](sizeof(node), std::nothrow);
  case 4:
    return operator new(sizeof(node), alignment);
  case 5:
    return operator new[](sizeof(node), alignment);
  case 6:
    return operator new(sizeof(node), alignment, std::nothrow);
  default:
    return operator new[](sizeof(node), alignment, std::nothrow);
  }
}
INLINE void *hot_block() { return any_form(hot_turn++); }
INLINE void *cold_block() { return any_form(cold_turn++); }
// Both libstdc++ and the heap runtime serve all forms from the heap of malloc.
INLINE void release(void *block) { free(block); }
