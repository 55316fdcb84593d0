// A function's control flow graph, stored with its counters so that the counts of the blocks and
// edges can be derived without the source, and transferred to an edited body.
#pragma once

#include "core/profile/function-profile.h"

#include <optional>

namespace callheat {

struct flow_edge {
  std::uint32_t source = 0;
  std::uint32_t destination = 0;
  std::uint32_t label = 0;  // Distinguishes the edges of a branch, such as by their case values.
  double frequency = 0;     // The compiler's estimate, on any scale. Not stored.
};

// A statement by which two bodies are aligned: a site, a branch or a label.
struct flow_anchor {
  std::uint32_t signature = 0;  // A hash of what the statement does.
  std::uint32_t block = 0;
  std::optional<std::uint32_t> ordinal;  // If it is a site.
  bool is_branch = false;                // If so, it ends its block.
};

// The blocks are in reverse postorder, the entry first. Every block without a successor has an edge
// to the entry, so that flow is conserved everywhere.
struct flow_graph {
  std::vector<std::optional<std::uint32_t>> block_counters;  // Indices into the `arcs` array.
  std::vector<flow_edge> edges;
  std::vector<flow_anchor> anchors;  // In statement order.
};

std::string encode_flow_graph(const flow_graph &);
// Nothing if `text` is empty or inconsistent.
std::optional<flow_graph> decode_flow_graph(std::string_view text);

struct flow_counts {
  std::vector<std::optional<std::uint64_t>> blocks, edges;
};

// Fills in every count that `known` lacks: by flow conservation where that determines it, and else
// by the edges' frequencies. Takes linear time.
flow_counts infer_counts(const flow_graph &, flow_counts known);

// The counts of `graph`, which is the decoded flow of `profile`.
flow_counts compute_trained_counts(const flow_graph &graph, const function_profile &profile);

// The executions of each site, direct calls included, by ordinal.
std::map<std::uint32_t, std::uint64_t> count_site_executions(const function_profile &);

}  // namespace callheat
