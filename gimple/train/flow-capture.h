// Describes the current function's CFG as a flow_graph, in the training build and for a function
// that has changed since.
#pragma once

#include "core/profile/flow-graph.h"

#include "compat/gcc-headers.h"

namespace callheat {

struct captured_flow {
  flow_graph graph;
  std::vector<basic_block> blocks;  // By their index in `graph`.
  std::vector<edge> edges;          // Likewise; null for an edge back to the entry.
};

captured_flow capture_flow(const std::unordered_map<basic_block, std::uint32_t> &arc_counters = {});

}  // namespace callheat
