// SPDX-License-Identifier: MIT
// The functions that the runtime interposes. They are weak, so that a program's own definitions
// win.
//
// It defines no name that glibc lacks. The aligned allocators stay glibc's; reallocarray,
// free_sized, free_aligned_sized and the C++ library's operators call these functions.
#include "runtime/heap/c-functions.h"

#include "runtime/heap/allocate.h"
#include "runtime/heap/large-blocks.h"
#include "runtime/heap/next-allocator.h"
#include "runtime/heap/page-pool.h"

#include <algorithm>
#include <span>

#define CALLHEAT_INTERPOSE(name)                                                                   \
  asm(".weak " #name "\n.type " #name ", @function\n.set " #name ", callheat_" #name)

using namespace callheat;

namespace {

// Adds the heap of small blocks to glibc's `statistics`. Other threads may be changing it.
auto add_small_heap(auto statistics) {
  std::size_t used_bytes = 0;
  const std::size_t page_count = load(small_heap.c_functions.range_bytes) / heap_page_bytes;
  for (const page &source : std::span(get_page_at(0), page_count))
    if (load(source.owner)) {
      const std::ptrdiff_t block_count = std::ptrdiff_t{source.get_used_count()} -
                                         source.remote.load().block_count -
                                         (source.state == page_state::current);
      used_bytes += std::max<std::ptrdiff_t>(block_count, 0) * source.block_bytes;
    }
  const std::size_t resident_bytes = std::max(get_pool_resident_bytes(), used_bytes);
  statistics.arena += resident_bytes;
  statistics.uordblks += used_bytes;
  statistics.fordblks += resident_bytes - used_bytes;
  return statistics;
}

}  // namespace

CALLHEAT_INTERPOSE(malloc);
void *callheat_malloc(std::size_t bytes) { return allocate_block(bytes, 0); }

CALLHEAT_INTERPOSE(free);
void callheat_free(void *block) { release_block(block); }

CALLHEAT_INTERPOSE(calloc);
void *callheat_calloc(std::size_t count, std::size_t element_bytes) {
  std::size_t bytes = 0;
  if (!is_heap_active() || __builtin_mul_overflow(count, element_bytes, &bytes))
    return get_next_allocator().calloc(count, element_bytes);
  return allocate_zeroed_block(bytes, 0);
}

CALLHEAT_INTERPOSE(realloc);
void *callheat_realloc(void *block, std::size_t bytes) {
  return is_heap_active() ? resize_block(block, bytes, 0)
                          : get_next_allocator().realloc(block, bytes);
}

CALLHEAT_INTERPOSE(malloc_usable_size);
std::size_t callheat_malloc_usable_size(void *block) {
  const page *source = find_owned_page(block);
  return source ? source->block_bytes : get_next_allocator().malloc_usable_size(block);
}

CALLHEAT_INTERPOSE(malloc_trim);
extern "C" int callheat_malloc_trim(std::size_t padding_bytes) {
  const bool has_trimmed = is_heap_active() && trim_small_heap();
  return get_next_allocator().malloc_trim(padding_bytes) || has_trimmed;
}

CALLHEAT_INTERPOSE(mallinfo);
extern "C" struct mallinfo callheat_mallinfo() {
  return add_small_heap(get_next_allocator().mallinfo());
}

#if __GLIBC_PREREQ(2, 33)
CALLHEAT_INTERPOSE(mallinfo2);
extern "C" struct mallinfo2 callheat_mallinfo2() {
  return add_small_heap(get_next_allocator().mallinfo2());
}
#endif
