// SPDX-License-Identifier: MIT
// The heap profiler's data, shared by all modules: the tree of calling contexts, and a shadow map
// from an address to the context that allocated it.
#pragma once

#include "runtime/profile/runtime.h"

namespace callheat {

// The records of a context that allocates. Each holds two statistics.
struct context_records {
  live_record *allocations_and_bytes;
  live_record *accesses_and_kilobyte_ticks;
  live_record *run_ticks_and_runs;
};

struct context_node {
  context_node *children[4];  // In the parent's `callees`.
  std::uint64_t site;
  std::uint32_t context;  // The node's index, or that of the ancestor that a recursion folds into.
  std::uint32_t linked_run;  // The last run that has recorded its site and parent.
  hash_trie<context_node> callees;
  context_node *parent;
  module_state *module;  // Whose file has its records.
  id name;               // A hash of the path, the same in every run.
  context_records records;
  std::uint64_t bound_run;  // The run for which `records` is valid.
  std::uint64_t live_bytes;
  std::uint64_t updated_tick;
  std::uint64_t flushed_tick;
  std::uint64_t byte_ticks;  // Live bytes, integrated over time, that do not yet make a kilobyte.
};

// A shadow word is a context's index, shifted left past these.
constexpr std::uint32_t starts_block = 1;
constexpr std::uint32_t is_large_block = 2;
constexpr unsigned shadow_flag_bits = 2;

// Small blocks are mapped in granules, large ones in the whole pages that they cover.
constexpr unsigned granule_bits = 4;
constexpr unsigned page_bits = 12;
constexpr unsigned region_bits = 22;
constexpr unsigned directory_bits = 35;
constexpr unsigned address_bits = 47;
constexpr std::size_t large_block_bytes = std::size_t{2} << page_bits;

struct shadow_region {
  std::uint32_t granules[1U << (region_bits - granule_bits)];
  std::uint32_t pages[1U << (region_bits - page_bits)];
};

struct shadow_directory {
  shadow_region *regions[1U << (directory_bits - region_bits)];
};

// A context's index fits the low bits of a shadow frame.
constexpr std::uint64_t max_context_count = ~frame_site_mask + 1;
constexpr unsigned contexts_per_block = 1U << 12;
struct context_block {
  context_node nodes[contexts_per_block];
};

struct heap_state {
  // Time is logical, so that it does not depend on the machine: a tick is an allocation or an
  // access to memory.
  std::uint64_t tick;
  std::uint64_t start_tick;
  std::uint64_t flushed_tick;
  std::uint64_t next_flush_tick;
  std::uint32_t previous_run_count;  // A fork or a reset starts a new run.
  std::uint64_t context_count;
  context_node root;  // Has index 0.
  context_block *blocks[max_context_count / contexts_per_block];
  shadow_directory *directories[1U << (address_bits - directory_bits)];

  std::uint32_t get_run() const { return load(previous_run_count) + 1; }
  context_node &get_context(std::uint32_t index) {
    return blocks[index / contexts_per_block]->nodes[index % contexts_per_block];
  }
};

// The context of the innermost frame of `stack`; 0 if memory has run out.
std::uint32_t find_current_context(heap_state &, module_state &, shadow_stack &stack);

void bind_context(heap_state &, context_node &);
inline const context_records &get_records(heap_state &heap, context_node &node) {
  if (load(node.bound_run) != heap.get_run()) [[unlikely]]
    bind_context(heap, node);
  return node.records;
}

// Integrates the context's live bytes up to now, and then changes them by `byte_change`.
inline void advance_lifetime(heap_state &heap, context_node &node, std::int64_t byte_change) {
  live_record &record = *get_records(heap, node).accesses_and_kilobyte_ticks;
  const std::uint64_t now = load(heap.tick);
  const std::uint64_t live = load(node.live_bytes);
  const std::uint64_t elapsed = now - std::min(now, load(node.updated_tick));
  const __uint128_t area = __uint128_t{live} * elapsed + load(node.byte_ticks);
  bump(record.counts[1], static_cast<std::uint64_t>(area / 1024));
  store(node.byte_ticks, area % 1024);
  store(node.updated_tick, now);
  store(node.live_bytes, std::max<std::int64_t>(static_cast<std::int64_t>(live) + byte_change, 0));
}

// The object that `slot` points to, created on first use. Null if memory has run out.
template <class T>
T *get_or_create(T *&slot) {
  if (!load(slot)) [[unlikely]] {
    auto *created = static_cast<T *>(map_anonymous(sizeof(T)));
    if (!created)
      report_lost_counts(*this_module, -ENOMEM);
    else if (!replace_if_equal(slot, nullptr, created))
      call_kernel(SYS_munmap, created, sizeof(T));
  }
  return load(slot);
}

}  // namespace callheat
