// SPDX-License-Identifier: MIT
// Counts the values seen at each site. A value is looked up by what the program computed, such as
// an address, and counted in a record of the counts file, which is keyed by ids.
#pragma once

#include "runtime/profile/runtime.h"

namespace callheat {

// A hash whose high bits, the only ones that are used, depend on all bits of `number`.
constexpr std::uint64_t spread_bits(std::uint64_t number) { return number * 0x9e3779b97f4a7c15; }

struct value_key {
  std::uint64_t value;   // A target's address, a switch's index or a length.
  std::uint64_t detail;  // A vtable pointer, or the index of a histogram's first counter.
  std::uint64_t caller;  // A site's id, plus the index of the thread.
  bool operator==(const value_key &) const = default;
  std::uint64_t compute_hash() const { return spread_bits(caller + value + 8 * detail); }
};

struct value_node {
  value_node *children[4];
  value_key key;
  live_record *record;  // Null until the key's ids are final.

  // A function registers its address when it first runs, which is after the first call to it was
  // counted. Until then, calls go to a provisional record, and are moved from there.
  live_record *provisional_record;
  std::uint64_t provisional_counts[2];
  const symbol_node *target;
  value_node *next_with_target;
  value_node *next_in_module;
  module_state *module;
  std::uint64_t site_key;  // The site's id and the count_kind.
};

struct site_node {
  site_node *children[4];
  id site;
  hash_trie<value_node> values;
  std::uint64_t value_count;
};

// The arguments fit in registers, so that a hook needs no stack frame.
struct value_sample {
  count_kind kind;
  bool is_mispredicted;
  std::uint32_t weight;
};
void count_unbound_value(site_state &, std::uint64_t value, std::uint64_t detail,
                         std::uint64_t caller, value_sample);

template <bool IsAtomic>
[[gnu::always_inline]] inline void count_value(site_state &site, value_key key,
                                               value_sample sample) {
  const site_node *values = load(site.node);
  const value_node *node =
      values ? values->values.find_node(key.compute_hash(),
                                        [&](const value_node &node) { return node.key == key; })
             : nullptr;
  live_record *record = node ? load(node->record) : nullptr;
  if (!record) [[unlikely]]
    return count_unbound_value(site, key.value, key.detail, key.caller, sample);
  const auto add_weight = [&](std::uint64_t &count) {
    if (IsAtomic)
      add_atomically(count, sample.weight);
    else  // One instruction, which a signal handler cannot interrupt.
      asm("addq %1, %0" : "+m"(count) : "er"(std::uint64_t{sample.weight}));
  };
  add_weight(record->counts[0]);
  if (sample.is_mispredicted)
    add_weight(record->counts[1]);
}

}  // namespace callheat
