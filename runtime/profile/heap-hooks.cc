// SPDX-License-Identifier: MIT
// Records allocations, lifetimes and sampled accesses for each context. The program keeps its
// own allocator: a block that uninstrumented code frees counts as live until it is reused.
#include "runtime/profile/heap-state.h"

namespace callheat {
namespace {

heap_state *find_heap() { return this_module ? load(this_module->process->heap) : nullptr; }

// The shadow word of the granule or page at `address`. Null if it has none and gets none.
template <unsigned Bits>
std::uint32_t *find_shadow_word(heap_state &heap, std::uintptr_t address, bool may_create) {
  if (address >> address_bits)
    return nullptr;
  const auto get_table = [&](auto *&slot) { return may_create ? get_or_create(slot) : load(slot); };
  shadow_directory *directory = get_table(heap.directories[address >> directory_bits]);
  shadow_region *region =
      directory
          ? get_table(directory->regions[(address >> region_bits) % std::size(directory->regions)])
          : nullptr;
  if (!region)
    return nullptr;
  const std::size_t index = address % (std::size_t{1} << region_bits) >> Bits;
  return Bits == page_bits ? &region->pages[index] : &region->granules[index];
}

// The word after `word`, for the unit that starts at `address`.
template <unsigned Bits>
std::uint32_t *find_next_word(heap_state &heap, std::uint32_t *word, std::uintptr_t address,
                              bool may_create) {
  const bool starts_region = address % (std::size_t{1} << region_bits) >> Bits == 0;
  return word && !starts_region ? word + 1 : find_shadow_word<Bits>(heap, address, may_create);
}

// Returns the bytes that the block covers.
template <unsigned Bits>
std::uint64_t mark_block(heap_state &heap, std::uintptr_t address, std::size_t unit_count,
                         std::uint32_t context) {
  std::uint32_t *word = nullptr;
  for (std::size_t unit = 0; unit < unit_count; unit++)
    if ((word = find_next_word<Bits>(heap, word, address + (unit << Bits), true)))
      store(*word, context << shadow_flag_bits | (unit == 0 ? starts_block : 0));
  return unit_count << Bits;
}

// Clears the block that starts at `address`, and returns the bytes that it covered.
template <unsigned Bits>
std::uint64_t unmark_block(heap_state &heap, std::uintptr_t address, std::uint32_t context) {
  std::uint32_t expected = context << shadow_flag_bits | starts_block;
  std::uint32_t *word = nullptr;
  for (std::uint64_t bytes = 0;; bytes += 1U << Bits, expected &= ~starts_block) {
    word = find_next_word<Bits>(heap, word, address + bytes, false);
    if (!word || load(*word) != expected)
      return bytes;
    store(*word, 0);
  }
}

std::uintptr_t get_first_whole_page(std::uintptr_t block) {
  return ((block >> page_bits) + 1) << page_bits;
}

void release_block(heap_state &heap, std::uintptr_t block) {
  std::uint32_t *word = find_shadow_word<granule_bits>(heap, block, false);
  const std::uint32_t first = word ? load(*word) : 0;
  if (!(first & starts_block))
    return;
  const std::uint32_t context = first >> shadow_flag_bits;
  const std::uint64_t bytes =
      first & is_large_block ? unmark_block<page_bits>(heap, get_first_whole_page(block), context)
                             : unmark_block<granule_bits>(heap, block, context);
  store(*word, 0);
  advance_lifetime(heap, heap.get_context(context), -static_cast<std::int64_t>(bytes));
}

std::uint32_t find_allocating_context(heap_state &heap, std::uintptr_t address) {
  const std::uint32_t *granule = find_shadow_word<granule_bits>(heap, address, false);
  if (!granule)
    return 0;
  const std::uint32_t word = load(*granule);
  return (word ? word : load(*find_shadow_word<page_bits>(heap, address, false))) >>
         shadow_flag_bits;
}

void advance_time(heap_state &heap, std::uint64_t tick_count) {
  bump(heap.tick, tick_count);
  if (load(heap.tick) >= load(heap.next_flush_tick)) [[unlikely]]
    flush_heap_lifetimes(*this_module->process);
}

}  // namespace
}  // namespace callheat

using namespace callheat;

extern "C" {

void callheat_record_allocation(shadow_stack *stack, std::uintptr_t block, std::size_t bytes) {
  module_state *module = this_module;
  heap_state *heap = module && block ? get_or_create(module->process->heap) : nullptr;
  const std::uint32_t context = heap ? find_current_context(*heap, *module, *stack) : 0;
  if (!context || bytes >> address_bits)
    return;
  release_block(*heap, block);
  std::uint64_t covered = 0;
  if (bytes < large_block_bytes) {
    const std::size_t granule_count = (std::max<std::size_t>(bytes, 1) + 15) >> granule_bits;
    covered = mark_block<granule_bits>(*heap, block, granule_count, context);
  } else if (std::uint32_t *word = find_shadow_word<granule_bits>(*heap, block, true)) {
    store(*word, context << shadow_flag_bits | starts_block | is_large_block);
    const std::uintptr_t start = get_first_whole_page(block);
    covered = mark_block<page_bits>(*heap, start, (block + bytes - start) >> page_bits, context);
  }
  context_node &node = heap->get_context(context);
  live_record &record = *get_records(*heap, node).allocations_and_bytes;
  add_count(record.counts[0], 1);
  add_count(record.counts[1], bytes);
  advance_time(*heap, 1);
  advance_lifetime(*heap, node, static_cast<std::int64_t>(covered));
}

void callheat_record_posix_memalign(shadow_stack *stack, const std::uintptr_t *block,
                                    std::size_t bytes, int status) {
  if (status == 0)
    callheat_record_allocation(stack, *block, bytes);
}

void callheat_record_release(std::uintptr_t block) {
  if (heap_state *heap = find_heap())
    release_block(*heap, block);
}

// One sample for the accesses of a basic block, whose own two words are at `countdown`. The period
// grows with the block's executions, so rare code is sampled finely and hot code cheaply.
void callheat_record_accesses(std::int64_t *countdown, std::uintptr_t first, std::uintptr_t second,
                              std::uintptr_t third) {
  constexpr std::int64_t max_period = 2048;
  std::int64_t &execution_count = countdown[1];
  const std::int64_t period = std::min(load(execution_count) / 64 + 1, max_period);
  // No address goes into the jitter, as addresses differ between runs.
  const auto weight =
      static_cast<std::int64_t>(1 + mix_hash(1, load(execution_count)) % (2 * period - 1));
  store(countdown[0], weight - 1);
  bump(execution_count, weight);
  heap_state *heap = find_heap();
  if (!heap)
    return;
  advance_time(*heap, period);
  for (const std::uintptr_t address : {first, second, third})
    if (const std::uint32_t context = address ? find_allocating_context(*heap, address) : 0)
      bump(get_records(*heap, heap->get_context(context)).accesses_and_kilobyte_ticks->counts[0],
           period);
}
}
