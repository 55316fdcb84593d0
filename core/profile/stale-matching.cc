#include "core/profile/stale-matching.h"

#include <algorithm>

namespace callheat {
namespace {

// Bounds the time of an alignment to this multiple of the number of anchors.
constexpr std::ptrdiff_t max_edit_distance = 512;

using anchor_list = std::vector<flow_anchor>;
using anchor_pair = std::pair<const flow_anchor *, const flow_anchor *>;

// A longest common subsequence, by Myers' algorithm. Nothing beyond max_edit_distance.
std::optional<std::vector<anchor_pair>> align_anchors(const anchor_list &trained,
                                                      const anchor_list &edited) {
  // The path that gets furthest with a number of edits, of which some number are deletions.
  struct path {
    std::ptrdiff_t start, end;  // Its last run of matches, as indices into `trained`.
    bool ends_in_deletion;
  };
  std::vector<std::vector<path>> paths;  // By edits, then deletions.
  for (std::ptrdiff_t edits = 0; edits <= max_edit_distance; edits++) {
    paths.emplace_back();
    for (std::ptrdiff_t deletions = 0; deletions <= edits; deletions++) {
      const std::ptrdiff_t after_deletion = deletions ? paths[edits - 1][deletions - 1].end + 1 : 0;
      const std::ptrdiff_t after_insertion =
          deletions < edits ? paths[edits - 1][deletions].end : 0;
      const std::ptrdiff_t start = std::max(after_deletion, after_insertion);
      const std::ptrdiff_t shift = edits - 2 * deletions;
      std::ptrdiff_t end = start;
      while (end < std::ssize(trained) && end + shift < std::ssize(edited) &&
             trained[end].signature == edited[end + shift].signature)
        end++;
      paths[edits].push_back({start, end, after_deletion > after_insertion});
      if (end < std::ssize(trained) || end + shift < std::ssize(edited))
        continue;
      std::vector<anchor_pair> pairs;
      for (; edits >= 0; edits--) {
        const path &step = paths[edits][deletions];
        for (std::ptrdiff_t index = step.start; index < step.end; index++)
          pairs.emplace_back(&trained[index], &edited[index + edits - 2 * deletions]);
        deletions -= step.ends_in_deletion;
      }
      return pairs;
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<stale_match> match_stale_function(const function_profile &trained,
                                                const flow_graph &edited) {
  const std::optional<flow_graph> graph = decode_flow_graph(trained.shape.flow);
  const auto pairs = graph ? align_anchors(graph->anchors, edited.anchors) : std::nullopt;
  if (!pairs || 4 * pairs->size() < graph->anchors.size() + edited.anchors.size())
    return std::nullopt;
  const flow_counts trained_counts = compute_trained_counts(*graph, trained);

  stale_match match;
  flow_counts known;
  known.blocks.resize(edited.block_counters.size());
  known.blocks[0] = trained_counts.blocks[0];
  std::map<std::uint32_t, std::uint32_t> trained_branch_blocks;
  for (const auto &[before, after] : *pairs) {
    known.blocks[after->block] =
        std::max(known.blocks[after->block], trained_counts.blocks[before->block]);
    if (before->ordinal && after->ordinal)
      match.ordinals[*after->ordinal] = *before->ordinal;
    if (after->is_branch)
      trained_branch_blocks[after->block] = before->block;
  }

  std::map<std::pair<std::uint32_t, std::uint32_t>, std::optional<std::uint64_t>> by_label;
  for (std::size_t index = 0; index < graph->edges.size(); index++)
    by_label[{graph->edges[index].source, graph->edges[index].label}] = trained_counts.edges[index];
  for (const flow_edge &edge : edited.edges) {
    const auto branch = trained_branch_blocks.find(edge.source);
    known.edges.push_back(branch == trained_branch_blocks.end()
                              ? std::nullopt
                              : by_label[{branch->second, edge.label}]);
  }
  match.counts = infer_counts(edited, std::move(known));
  return match;
}

}  // namespace callheat
