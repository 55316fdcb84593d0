// SPDX-License-Identifier: MIT
// The part of the heap runtime's data that inlined allocations and releases access.
#pragma once

#include "callheat/allocators.h"

#include <cstddef>
#include <cstdint>

// Both symbols are hidden. Each object that uses them has a weak, zero-filled definition, which
// selects the plain call; the runtime has the strong one. Change the suffix with the layout.
#define CALLHEAT_HEAP_STATE_SYMBOL "callheat_heap_state_v1"
// A thread-local pointer to an array of `page_header *`, indexed by bin.
#define CALLHEAT_THREAD_HEAP_SYMBOL "callheat_thread_heap_v1"

namespace callheat {

constexpr unsigned heap_page_bits = 16;
constexpr unsigned page_descriptor_bits = 6;

// Up to `max_linear_bytes`, the size class of a block is (bytes - 1) >> class_step_bits.
constexpr unsigned class_step_bits = 4;
constexpr std::size_t max_linear_bytes = 1024;
constexpr unsigned size_class_count = 112;

// A bin is a temperature and a size class. All blocks of a page belong to one bin.
constexpr unsigned bin_count = 3 * size_class_count;
constexpr unsigned get_first_bin(temperature hint) {
  return size_class_count * (hint == temperature::hot ? 1 : hint == temperature::cold ? 2 : 0);
}

struct free_block {
  free_block *next;
};

struct page_header {
  free_block *free_list;
  void *owner;  // The thread heap, or null if the page is unused.
  // An allocation increments it and a release decrements it. A release that would make it 0 has to
  // call the runtime.
  std::int32_t countdown;
};

// Both are 0 if the runtime does not serve the family of functions.
struct family_limits {
  std::size_t max_block_bytes;
  std::size_t range_bytes;  // The extent of the heap from `heap_range::base`.
};

struct heap_range {
  std::uintptr_t base;
  std::uintptr_t page_table;  // The descriptor of the page at `base`.
  family_limits c_functions;
  family_limits operators;
};

}  // namespace callheat
