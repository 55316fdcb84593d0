// SPDX-License-Identifier: MIT
#include "runtime/heap/allocate.h"

#include "runtime/heap/large-blocks.h"
#include "runtime/heap/next-allocator.h"
#include "runtime/heap/size-classes.h"

#include <algorithm>
#include <cstring>

namespace callheat {
namespace {

// A thread's first unhinted blocks of each class come from glibc. So a class that it rarely uses
// costs no page, and a thread that rarely allocates needs no heap.
constexpr std::uint8_t min_allocations_for_page = 16;
constinit thread_local std::uint8_t allocation_counts[size_class_count];

[[gnu::noinline]] void *refill_and_allocate(unsigned size_class, unsigned first_bin) {
  if (first_bin == 0 && allocation_counts[size_class] < min_allocations_for_page) {
    allocation_counts[size_class]++;
    return nullptr;
  }
  thread_heap *heap = acquire_thread_heap();
  void *block = heap ? heap->allocate_slowly(first_bin + size_class) : nullptr;
  balance_small_heap_growth();
  return block;
}

[[gnu::noinline]] void *allocate_small_or_large(std::size_t bytes, unsigned first_bin) {
  void *block = allocate_small_block(bytes, first_bin);
  return block ? block : allocate_large(bytes);
}

}  // namespace

void *allocate_small_block(std::size_t bytes, unsigned first_bin) {
  if (bytes - 1 >= max_small_bytes)
    return nullptr;
  const unsigned size_class = get_size_class(bytes);
  void *block = current_heap->try_allocate(first_bin + size_class);
  return block ? block : refill_and_allocate(size_class, first_bin);
}

// Calls to a replacing allocator are tail calls, so that it sees the program's return address.
void *allocate_block_slowly(std::size_t bytes, unsigned first_bin) {
  return is_heap_active() ? allocate_small_or_large(std::max<std::size_t>(bytes, 1), first_bin)
                          : get_next_allocator().malloc(bytes);
}

void release_block_slowly(void *block) {
  if (page *source = find_owned_page(block))
    current_heap->release_slowly(*source, block);
  else if (!is_heap_active())
    get_next_allocator().free(block);
  else
    release_large(block);
}

void *allocate_zeroed_block(std::size_t bytes, unsigned first_bin) {
  void *block = try_allocate_block(bytes, first_bin);
  if (!block && !(block = allocate_small_block(bytes, first_bin)))
    return allocate_large_zeroed(bytes);
  return std::memset(block, 0, bytes);
}

void *reallocate_block(void *block, std::size_t bytes, unsigned first_bin) {
  if (bytes == 0) {
    release_block(block);
    return nullptr;
  }
  const page *source = find_owned_page(block);
  if (!source)
    return resize_large(block, bytes);
  void *moved =
      allocate_block(bytes, first_bin ? first_bin : source->bin - source->bin % size_class_count);
  if (!moved)
    return bytes <= source->block_bytes ? block : nullptr;
  std::memcpy(moved, block, std::min<std::size_t>(bytes, source->block_bytes));
  release_block(block);
  return moved;
}

bool has_received_allocation() { return allocation_counts[0] != 0; }

}  // namespace callheat
