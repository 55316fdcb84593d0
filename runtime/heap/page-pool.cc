// SPDX-License-Identifier: MIT
// Pages are grouped in chunks. The pool hands out the lowest resident page, or else the lowest
// unused one, so that high chunks become empty and can be unmapped.
#include "runtime/heap/page-pool.h"

#include "runtime/heap/address-space.h"
#include "runtime/heap/mutex.h"

#include <algorithm>
#include <bit>
#include <mutex>
#include <span>

namespace callheat {
namespace {

using page_mask = std::uint32_t;
constexpr page_mask all_pages = ~page_mask{0};
constexpr std::size_t pages_per_chunk = chunk_bytes / heap_page_bytes;
static_assert(pages_per_chunk == std::popcount(all_pages));
static_assert(max_heap_bytes / heap_page_bytes * sizeof(page) <= max_table_bytes);

// Unused pages stay resident up to a limit, which grows when an unmapped chunk is needed again.
// The maximum is that of glibc's dynamic trim threshold.
constexpr std::size_t initial_retained_pages = 4 * pages_per_chunk;
constexpr std::size_t max_retained_pages = 32 * pages_per_chunk;

// A huge page makes all of a chunk resident. These bounds keep that a small share of the heap.
constexpr std::size_t min_pages_for_huge_page = 4 * pages_per_chunk;
constexpr std::size_t min_pages_per_current_page = 8;

// After a failure to map, this many requests fail without a system call.
constexpr unsigned retry_interval = 256;

struct chunk {
  page_mask unused;
  page_mask retained;  // The unused pages that are resident.
  bool is_mapped;
};

mutex pool_mutex;
chunk *chunks;
std::size_t chunk_count;
// No chunk below these indices has a page of the kind.
std::size_t first_unused_index, first_retained_index;
std::size_t used_page_count, retained_page_count;
std::size_t retained_page_limit = initial_retained_pages;
unsigned retry_countdown;
bool can_shrink;

std::uintptr_t get_chunk_start(const chunk &source) {
  return small_heap.base + (&source - chunks) * chunk_bytes;
}

void set_retained(chunk &target, page_mask retained) {
  bump(retained_page_count, std::popcount(retained) - std::popcount(target.retained));
  target.retained = retained;
  if (retained)
    first_retained_index = std::min<std::size_t>(first_retained_index, &target - chunks);
}

// Grows `table` to hold an entry of `entry_bytes` for one more chunk.
bool extend_table(std::uintptr_t table, std::size_t entry_bytes, std::size_t &mapped_bytes) {
  if ((chunk_count + 1) * entry_bytes <= mapped_bytes)
    return true;
  constexpr std::size_t step = 4 * system_page_bytes;
  if (map_range(table + mapped_bytes, step) != map_status::mapped)
    return false;
  mapped_bytes += step;
  return true;
}

bool append_chunk() {
  static std::size_t page_table_bytes, chunk_table_bytes;
  if (chunk_count == max_heap_bytes / chunk_bytes ||
      !extend_table(small_heap.page_table, pages_per_chunk * sizeof(page), page_table_bytes) ||
      !extend_table(reinterpret_cast<std::uintptr_t>(chunks), sizeof(chunk), chunk_table_bytes))
    return false;
  chunks[chunk_count++] = {all_pages, 0, false};
  store(small_heap.c_functions.range_bytes, chunk_count * chunk_bytes);
  if (small_heap.operators.max_block_bytes)
    store(small_heap.operators.range_bytes, chunk_count * chunk_bytes);
  return true;
}

bool map_chunk(chunk &target, std::size_t current_page_count) {
  const map_status status = map_range(get_chunk_start(target), chunk_bytes);
  if (status == map_status::occupied)
    target.unused = 0;
  if (status != map_status::mapped)
    return false;
  if (used_page_count >=
      std::max(min_pages_for_huge_page, current_page_count * min_pages_per_current_page)) {
    if (!request_huge_page(get_chunk_start(target)))
      return false;
    set_retained(target, all_pages);
  }
  target.is_mapped = true;
  return true;
}

// Advances `index` to the first chunk with a page in `mask`, or to the end.
chunk *find_chunk(std::size_t &index, page_mask chunk::*mask) {
  while (index < chunk_count && !(chunks[index].*mask))
    index++;
  return index < chunk_count ? &chunks[index] : nullptr;
}

chunk *find_or_map_chunk(std::size_t current_page_count) {
  if (chunk *found =
          retained_page_count ? find_chunk(first_retained_index, &chunk::retained) : nullptr)
    return found;
  chunk *found = find_chunk(first_unused_index, &chunk::unused);
  if (found && found->is_mapped)
    return found;
  if (retry_countdown) {
    retry_countdown--;
    return nullptr;
  }
  if (found)
    retained_page_limit = std::min(retained_page_limit + pages_per_chunk, max_retained_pages);
  else if (append_chunk())
    found = &chunks[chunk_count - 1];
  if (found && map_chunk(*found, current_page_count))
    return found;
  retry_countdown = retry_interval;
  return nullptr;
}

bool unmap_chunk_if_unused(chunk &target) {
  if (!target.is_mapped || target.unused != all_pages ||
      !unmap_memory(get_chunk_start(target), chunk_bytes))
    return false;
  set_retained(target, 0);
  target.is_mapped = false;
  retry_countdown = 0;
  return true;
}

// Shorter runs would split the mapping too often for vm.max_map_count.
void discard_unused_quarters(chunk &target) {
  constexpr unsigned run_pages = pages_per_chunk / 4;
  for (unsigned first = 0; first < pages_per_chunk; first += run_pages) {
    const page_mask run = ((1U << run_pages) - 1) << first;
    if ((target.unused & run) == run && target.retained & run) {
      replace_range(get_chunk_start(target) + first * heap_page_bytes, run_pages * heap_page_bytes);
      set_retained(target, target.retained & ~run);
    }
  }
}

}  // namespace

void initialize_page_pool() {
  small_heap.base = choose_heap_base();
  small_heap.page_table = small_heap.base - max_table_bytes;
  chunks = reinterpret_cast<chunk *>(small_heap.page_table - max_table_bytes);
  prepare_huge_pages();
}

page *acquire_page(std::size_t current_page_count) {
  const std::lock_guard lock(pool_mutex);
  chunk *source = find_or_map_chunk(current_page_count);
  if (!source)
    return nullptr;
  const int index = std::countr_zero(source->retained ? source->retained : source->unused);
  source->unused &= ~(1U << index);
  set_retained(*source, source->retained & ~(1U << index));
  bump(used_page_count, 1);
  return get_page_at((source - chunks) * pages_per_chunk + index);
}

void release_page(page &unused) {
  store(unused.owner, nullptr);
  const std::size_t index = &unused - get_page_at(0);
  const page_mask bit = 1U << index % pages_per_chunk;
  const std::lock_guard lock(pool_mutex);
  chunk &target = chunks[index / pages_per_chunk];
  target.unused |= bit;
  first_unused_index = std::min(first_unused_index, index / pages_per_chunk);
  set_retained(target, target.retained | bit);
  bump(used_page_count, -1);
  store(can_shrink, true);
  if (retained_page_count > retained_page_limit)
    unmap_chunk_if_unused(target);
}

std::size_t get_pool_resident_bytes() {
  return (load(used_page_count) + load(retained_page_count)) * heap_page_bytes;
}

void shrink_page_pool(std::size_t bytes) {
  constexpr std::size_t min_retained_pages = pages_per_chunk;
  if (!load(can_shrink) || load(retained_page_count) <= min_retained_pages)
    return;
  const std::lock_guard lock(pool_mutex);
  const std::size_t target_count =
      std::max(retained_page_count - std::min(retained_page_count, bytes / heap_page_bytes),
               min_retained_pages);
  for (std::size_t index = chunk_count; index-- && retained_page_count > target_count;)
    if (!unmap_chunk_if_unused(chunks[index]))
      discard_unused_quarters(chunks[index]);
  store(can_shrink, retained_page_count <= target_count);
}

bool trim_page_pool() {
  const std::lock_guard lock(pool_mutex);
  const bool had_pages = retained_page_count != 0;
  for (chunk &target : std::span(chunks, chunk_count)) {
    unmap_chunk_if_unused(target);
    for (page_mask mask = target.retained; mask;) {
      const int first = std::countr_zero(mask);
      const int count = std::countr_one(mask >> first);
      advise_memory(get_chunk_start(target) + first * heap_page_bytes, count * heap_page_bytes,
                    MADV_DONTNEED);
      mask &= mask + (1U << first);
    }
    set_retained(target, 0);
  }
  return had_pages;
}

// If an update was interrupted, the child forgoes the pages that were unused at that time.
void recover_page_pool_after_fork() {
  if (!pool_mutex.reset_after_fork())
    return;
  for (chunk &target : std::span(chunks, chunk_count))
    target = {0, 0, true};
  retained_page_count = 0;
  disable_huge_pages();
}

}  // namespace callheat
