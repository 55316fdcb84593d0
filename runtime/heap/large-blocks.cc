// SPDX-License-Identifier: MIT
#include "runtime/heap/large-blocks.h"

#include "runtime/heap/heap-registry.h"
#include "runtime/heap/next-allocator.h"
#include "runtime/heap/page-pool.h"

#include <cerrno>

namespace callheat {
namespace {

// Each heap may grow by this much before the other is asked to shrink.
constexpr std::ptrdiff_t min_imbalance_bytes = 1 << 20;

// The bytes that this thread has released to glibc, less those that it has allocated since.
constinit thread_local std::ptrdiff_t released_bytes;
// The smallest size of the small heap since `released_bytes` exceeded the threshold.
constinit thread_local std::size_t baseline_resident_bytes;

std::ptrdiff_t get_usable_bytes(void *block) {
  return static_cast<std::ptrdiff_t>(next_functions.malloc_usable_size(block));
}

// `allocate` returns a block of `bytes`, in place of one with `old_bytes`.
void *allocate_and_balance(std::size_t bytes, std::ptrdiff_t old_bytes, auto allocate) {
  void *block = allocate();
  // Under RLIMIT_AS, unmapping our unused chunks can make room. No amount helps a size that
  // wrapped.
  if (!block && bytes <= PTRDIFF_MAX && trim_small_heap())
    block = allocate();
  if (!block)
    return nullptr;
  released_bytes += old_bytes - get_usable_bytes(block);
  if (released_bytes < -min_imbalance_bytes) {
    shrink_page_pool(-released_bytes);
    released_bytes = 0;
  }
  return block;
}

}  // namespace

void *allocate_large(std::size_t bytes) {
  return allocate_and_balance(bytes, 0, [&] { return next_functions.malloc(bytes); });
}

void *allocate_large_zeroed(std::size_t bytes) {
  return allocate_and_balance(bytes, 0, [&] { return next_functions.calloc(bytes, 1); });
}

void *resize_large(void *block, std::size_t bytes) {
  return allocate_and_balance(bytes, get_usable_bytes(block),
                              [&] { return next_functions.realloc(block, bytes); });
}

void release_large(void *block) {
  released_bytes += get_usable_bytes(block);
  next_functions.free(block);
}

void balance_small_heap_growth() {
  const std::size_t resident_bytes = get_pool_resident_bytes();
  if (released_bytes < 2 * min_imbalance_bytes || resident_bytes < baseline_resident_bytes) {
    baseline_resident_bytes = resident_bytes;
  } else if (resident_bytes - baseline_resident_bytes >
             2 * min_imbalance_bytes + resident_bytes / 16) {
    // The threshold grows with the heap, because malloc_trim visits every free chunk.
    const int saved_errno = errno;
    next_functions.malloc_trim(0);
    errno = saved_errno;
    released_bytes = 0;
  }
}

bool trim_small_heap() {
  trim_thread_heaps();
  return trim_page_pool();
}

}  // namespace callheat
