// Chooses the handlers of an interpreter loop that get their own copy of its dispatch.
#pragma once

#include "core/support/shares.h"

#include <cstdint>
#include <vector>

namespace callheat {

// The dispatch is the path of blocks from where the handlers join to the switch.
constexpr std::uint32_t max_dispatch_size = 30;
// Each duplication updates the SSA form of the whole function.
constexpr unsigned max_dispatches_per_function = 8;

// Whether the path continues backwards over an edge with `edge_count` of a block's executions.
inline bool is_dominant_edge(std::uint64_t edge_count, std::uint64_t block_count) {
  return !is_below_percent(edge_count, block_count, 75);
}

struct dispatch_info {
  std::uint64_t count;
  std::uint32_t path_size;
  std::size_t successor_count;
  std::vector<std::uint64_t> handler_counts;  // Of the edges that can get a copy, hottest first.
};

struct dispatch_plan {
  std::size_t copy_count = 0;  // For the hottest handlers.
  std::uint64_t copy_size = 0;
};

inline dispatch_plan plan_dispatch_copies(const dispatch_info &dispatch,
                                          std::uint64_t size_budget) {
  constexpr std::size_t min_successor_count = 6;
  constexpr std::size_t max_copy_count = 16;
  constexpr std::uint64_t min_handler_percent = 2;
  // The time of GCC's value numbering and jump threading grows faster than the number of edges.
  constexpr std::size_t max_added_edges = 1000;
  // Each copy has its own jump table.
  dispatch_plan plan{0, dispatch.path_size + dispatch.successor_count / 2};
  if (dispatch.successor_count < min_successor_count)
    return plan;
  for (const std::uint64_t count : dispatch.handler_counts) {
    const std::size_t copy_count = plan.copy_count + 1;
    if (is_below_percent(count, dispatch.count, min_handler_percent) ||
        copy_count > max_copy_count || copy_count * dispatch.successor_count > max_added_edges ||
        copy_count * plan.copy_size > size_budget)
      break;
    plan.copy_count = copy_count;
  }
  return plan;
}

}  // namespace callheat
