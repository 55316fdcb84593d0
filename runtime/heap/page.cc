// SPDX-License-Identifier: MIT
#include "runtime/heap/page.h"

#include "runtime/heap/size-classes.h"
#include "runtime/heap/system-calls.h"

#include <algorithm>

namespace callheat {

heap_range small_heap;

namespace {

constexpr unsigned system_page_count = heap_page_bytes / system_page_bytes;

// The index of the first block that starts in or after system page `index`; at most the capacity.
unsigned get_first_block(unsigned index, unsigned block_bytes) {
  const unsigned offset = index * system_page_bytes;
  return std::min((offset + block_bytes - 1) / block_bytes,
                  unsigned{heap_page_bytes} / block_bytes);
}

// Puts the blocks with indices from `first` to before `end` in front of `list`, in address order.
free_block *link_blocks(const page &source, unsigned first, unsigned end, free_block *list) {
  const std::size_t step = source.block_bytes;
  std::uintptr_t address = source.get_start() + end * step;
#pragma GCC unroll 4
  for (unsigned count = end - first; count; count--) {
    auto *block = reinterpret_cast<free_block *>(address -= step);
    block->next = list;
    list = block;
  }
  return list;
}

// Linking few system pages at a time keeps the others untouched, and so not resident.
void link_next_system_pages(page &source) {
  const unsigned mask = source.unlinked_mask;
  const unsigned index = std::countr_zero(mask);
  const unsigned end_index =
      index + std::min<unsigned>(std::countr_one(mask >> index), source.link_batch);
  source.unlinked_mask = mask & ~0U << end_index;
  const unsigned first = get_first_block(index, source.block_bytes);
  const unsigned end = get_first_block(end_index, source.block_bytes);
  // Without a rotation, the first blocks of all bins would compete for one cache set.
  constexpr unsigned rotation_bytes_per_bin = 5 * 64;
  const unsigned middle =
      index ? first : source.bin * rotation_bytes_per_bin % system_page_bytes / source.block_bytes;
  store(source.free_list,
        link_blocks(source, middle, end, link_blocks(source, first, middle, nullptr)));
}

// Puts the remotely released blocks in front of the free list.
void collect_remote_blocks(page &source) {
  if (source.remote.load(std::memory_order_relaxed).block_count == 0)
    return;
  const remote_list list = source.remote.exchange({}, std::memory_order_acquire);
  free_block *head = source.get_remote_head(list);
  if (source.free_list) {
    free_block *tail = head;
    while (tail->next)
      tail = tail->next;
    tail->next = source.free_list;
  }
  store(source.free_list, head);
  store(source.countdown, source.countdown - list.block_count);
}

}  // namespace

void page::initialize(void *new_owner, unsigned new_bin, bool is_first) {
  free_list = nullptr;
  countdown = countdown_bias = 0;
  remote.store({}, std::memory_order_relaxed);
  bin = new_bin;
  block_bytes = get_class_bytes(new_bin % size_class_count);
  reuse_threshold = std::max<std::size_t>(heap_page_bytes / block_bytes / 16, 1);
  unlinked_mask = (1U << system_page_count) - 1;
  constexpr std::size_t blocks_per_refill = 32;
  link_batch = is_first
                   ? 1
                   : std::clamp<std::size_t>(blocks_per_refill * block_bytes / system_page_bytes, 1,
                                             system_page_count);
  store(owner, new_owner);
}

bool page::refill_free_list() {
  if (!free_list)
    collect_remote_blocks(*this);
  while (!free_list && unlinked_mask)
    link_next_system_pages(*this);
  return free_list != nullptr;
}

void page::discard_free_memory() {
  collect_remote_blocks(*this);
  const std::uintptr_t start = get_start();
  const auto get_system_page = [&](const free_block *block) {
    return (reinterpret_cast<std::uintptr_t>(block) - start) / system_page_bytes;
  };
  unsigned free_counts[system_page_count] = {};
  for (const free_block *block = free_list; block; block = block->next)
    free_counts[get_system_page(block)]++;
  unsigned mask = unlinked_mask;
  for (unsigned index = 0; index < system_page_count; index++)
    if (free_counts[index] ==
        get_first_block(index + 1, block_bytes) - get_first_block(index, block_bytes))
      mask |= 1U << index;

  // A block that is in use can extend from an earlier system page into these.
  unsigned overlap_mask = 0;
  bool is_last_free[system_page_count] = {};
  for (free_block **link = &free_list; *link;) {
    const std::size_t index = get_system_page(*link);
    const std::uintptr_t end = reinterpret_cast<std::uintptr_t>(*link) - start + block_bytes;
    is_last_free[index] |= end >= (index + 1) * system_page_bytes;
    if (mask >> index & 1)
      *link = (*link)->next;
    else
      link = &(*link)->next;
  }
  for (unsigned index = 0; index < system_page_count; index++)
    if (!(mask >> index & 1) && !is_last_free[index]) {
      const std::size_t end = std::size_t{get_first_block(index + 1, block_bytes)} * block_bytes;
      overlap_mask |= (2U << (end - 1) / system_page_bytes) - (1U << index);
    }
  unlinked_mask = mask;

  for (mask &= ~overlap_mask; mask;) {
    const int first = std::countr_zero(mask);
    const int count = std::countr_one(mask >> first);
    advise_memory(start + first * system_page_bytes, count * system_page_bytes, MADV_DONTNEED);
    mask &= ~0U << (first + count);
  }
}

}  // namespace callheat
