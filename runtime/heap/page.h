// SPDX-License-Identifier: MIT
// A page is 64 KiB of blocks of one bin. Blocks have no header: the page's descriptor is in a table
// that the block's address indexes.
#pragma once

#include "callheat/heap-layout.h"
#include "runtime/relaxed.h"

#include <atomic>

namespace callheat {

constexpr std::size_t heap_page_bytes = std::size_t{1} << heap_page_bits;

extern heap_range small_heap asm(CALLHEAT_HEAP_STATE_SYMBOL);

enum class page_state : std::uint8_t {
  current,    // Its bin allocates from it. `countdown` has an extra 1, so never reaches 0.
  available,  // In its bin's list.
  full,       // In no list. `countdown` reaches 0 when enough blocks are free to list it.
};

// The blocks that threads other than the owner have released.
struct remote_list {
  std::uint32_t head_offset;  // From the start of the page.
  std::uint32_t block_count;
};

struct alignas(1 << page_descriptor_bits) page : page_header {
  std::atomic<remote_list> remote;
  page *next, *previous;        // A circular list of available pages.
  std::int32_t countdown_bias;  // The blocks in use that `countdown` leaves out.
  std::uint16_t block_bytes;
  std::uint16_t bin;
  // A sixteenth of the capacity: a full page becomes available when this many blocks are free.
  std::uint16_t reuse_threshold;
  // Bit N: the blocks that start in system page N are free, but not yet in `free_list`.
  std::uint16_t unlinked_mask;
  page_state state;
  std::uint8_t link_batch;  // The system pages that one refill links.

  std::uintptr_t get_start() const {
    const std::uintptr_t table_offset =
        reinterpret_cast<std::uintptr_t>(this) - small_heap.page_table;
    return small_heap.base + (table_offset << (heap_page_bits - page_descriptor_bits));
  }

  // Includes the blocks in `remote`, and 1 more for a current page.
  std::uint32_t get_used_count() const { return load(countdown) + load(countdown_bias); }

  free_block *get_remote_head(remote_list list) const {
    return list.block_count ? reinterpret_cast<free_block *>(get_start() + list.head_offset)
                            : nullptr;
  }

  // `is_first` is whether the bin has not filled a page yet, and so may need few blocks.
  void initialize(void *new_owner, unsigned new_bin, bool is_first);

  // The remaining functions are for the owner only.

  // Makes `free_list` non-empty, unless every block is in use.
  bool refill_free_list();
  // Returns the system pages that hold only free blocks to the kernel.
  void discard_free_memory();
};
static_assert(sizeof(page) == 1 << page_descriptor_bits);

inline page *get_page_at(std::size_t index) {
  return reinterpret_cast<page *>(small_heap.page_table) + index;
}

// Null if `block` is outside the heap's range. The page's `owner` is null if the range has a gap
// there, which another allocator may have mapped.
inline page *find_page(const void *block) {
  const std::uintptr_t offset = reinterpret_cast<std::uintptr_t>(block) - small_heap.base;
  if (offset >= load(small_heap.c_functions.range_bytes))
    return nullptr;
  page *result = get_page_at(offset >> heap_page_bits);
  [[assume(result != nullptr)]];
  return result;
}

}  // namespace callheat
