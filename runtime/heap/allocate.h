// SPDX-License-Identifier: MIT
// The allocator's operations. Small blocks come from the thread's heap, and all others from the
// next allocator, which also gets every call while the runtime is inactive.
#pragma once

#include "runtime/heap/heap-registry.h"

#include <algorithm>

namespace callheat {

inline bool is_heap_active() { return small_heap.c_functions.max_block_bytes != 0; }

// `first_bin` is the result of get_first_bin for the block's temperature.
inline void *try_allocate_block(std::size_t bytes, unsigned first_bin) {
  if (bytes - 1 >= small_heap.c_functions.max_block_bytes) [[unlikely]]
    return nullptr;
  return current_heap->try_allocate(first_bin + ((bytes - 1) >> class_step_bits));
}

void *allocate_block_slowly(std::size_t bytes, unsigned first_bin);
void release_block_slowly(void *block);

inline void *allocate_block(std::size_t bytes, unsigned first_bin) {
  void *block = try_allocate_block(bytes, first_bin);
  return block ? block : allocate_block_slowly(bytes, first_bin);
}

inline void release_block(void *block) {
  page *source = find_page(block);
  if (source ? !current_heap->try_release(*source, block) : block || !is_heap_active()) [[unlikely]]
    release_block_slowly(block);
}

// The following need an active runtime.

// Null if `bytes` is 0 or not small, or if the next allocator has to serve it for another reason.
void *allocate_small_block(std::size_t bytes, unsigned first_bin);
void *allocate_zeroed_block(std::size_t bytes, unsigned first_bin);
// For a block that cannot keep its size class.
void *reallocate_block(void *block, std::size_t bytes, unsigned first_bin);

// Null if the next allocator owns `block`.
inline page *find_owned_page(const void *block) {
  page *source = find_page(block);
  return source && source->owner ? source : nullptr;
}

// A small block that moves keeps its temperature if `first_bin` is 0.
inline void *resize_block(void *block, std::size_t bytes, unsigned first_bin) {
  if (!block)
    return allocate_block(bytes, first_bin);
  // Shrinking by less than a quarter is not worth a copy.
  const page *source = find_owned_page(block);
  if (source && bytes <= source->block_bytes &&
      source->block_bytes - bytes < std::max(source->block_bytes / 4U, 1U << class_step_bits))
    return block;
  return reallocate_block(block, bytes, first_bin);
}

// Whether the active runtime has received a request of the smallest class from this thread.
bool has_received_allocation();

}  // namespace callheat
