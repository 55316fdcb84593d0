#include "core/profile/stale-matching.h"

#include "ipa/profile/stale-functions.h"

#include "gimple/inspect/walk.h"
#include "gimple/sites/annotations.h"
#include "gimple/train/flow-capture.h"

namespace callheat {
namespace {

// Keeps sums of counts inside GCC's 61 bits.
constexpr std::uint64_t max_inferred_count = std::uint64_t{1} << 48;

// The counts are not precise, so GCC takes no block for one that never runs.
void set_counts(const captured_flow &flow, const flow_counts &counts) {
  std::vector<std::uint64_t> outflows(flow.blocks.size());
  for (const auto &[described, count] : std::views::zip(flow.graph.edges, counts.edges))
    outflows[described.source] = add_saturating(outflows[described.source], *count);
  for (const auto &[out, described, count] :
       std::views::zip(flow.edges, flow.graph.edges, counts.edges)) {
    if (!out || outflows[described.source] == 0)
      continue;
    out->probability = single_succ_p(out->src)
                           ? profile_probability::always()
                           : compute_probability(*count, outflows[described.source]).guessed();
  }
  basic_block block;
  FOR_ALL_BB_FN (block, cfun)
    block->count = profile_count::adjusted_zero();
  for (const auto &[captured, count] : std::views::zip(flow.blocks, counts.blocks))
    captured->count = profile_count::from_gcov_type(
        static_cast<gcov_type>(std::min(*count, max_inferred_count)), ADJUSTED);
}

}  // namespace

bool apply_stale_profile(cgraph_node *node, id trained_key, const function_profile &trained) {
  const function_scope scope(node);
  const captured_flow flow = capture_flow();
  const std::optional<stale_match> match = match_stale_function(trained, flow.graph);
  // GCC divides by the entry's count.
  if (!match || match->counts.blocks.front() == 0)
    return false;
  set_counts(flow, match->counts);
  profile_status_for_fn(cfun) = PROFILE_READ;
  update_max_bb_count();
  cgraph_edge::rebuild_edges();
  compute_function_frequency();
  for (const auto &[statement, annotation] : list_annotated_sites())
    if (const auto found = match->ordinals.find(annotation.ordinal);
        found != match->ordinals.end()) {
      remove_annotation(statement);
      attach_annotation(statement, {trained_key, found->second});
    }
  return true;
}

}  // namespace callheat
