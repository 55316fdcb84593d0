// At -O2 GCC refuses any call that adds more than a few instructions, however hot; and promotion
// pays only once its target is inlined. This inlines the hot calls that GCC has left.
#include "core/plan/inline-plan.h"

#include "gimple/inspect/walk.h"

#include "ipa/inline/inline-queue.h"

namespace callheat {
namespace {

// A unit without LTO sees too little of the program, and uses the run's highest count.
double estimate_run_cycles() {
  double time = 0;
  cgraph_node *node;
  FOR_EACH_DEFINED_FUNCTION (node)
    if (const ipa_fn_summary *summary = node->inlined_to ? nullptr : ipa_fn_summaries->get(node))
      time += static_cast<double>(get_count(node->count)) * summary->time.to_double();
  return in_lto_p ? time * cost_model::cycles_per_time_unit
                  : cost_model::estimate_run_cycles(profile_info->sum_max / get_count_scale());
}

}  // namespace

proposals propose_hot_inlining(const after_inlining &context) {
  const options &opts = context.opts;
  const double min_benefit = opts.aggressive || !profile_info || !ipa_fn_summaries
                                 ? 0
                                 : cost_model::compute_min_inline_benefit(estimate_run_cycles());
  const auto is_candidate = [&opts](cgraph_edge *call) {
    constexpr std::uint64_t max_call_size = 50;
    const ipa_fn_summary *callee = ipa_fn_summaries->get(call->callee->ultimate_alias_target());
    return get_count(call->count) >= opts.min_count && callee &&
           std::cmp_less_equal(callee->min_size, opts.inline_max_size + max_call_size);
  };
  const auto compute_benefit = [&opts, min_benefit](cgraph_edge *call) {
    sreal general_time = 0;
    const sreal time = estimate_edge_time(call, &general_time);
    const double benefit = compute_inline_benefit(
        {get_count(call->count), estimate_edge_growth(call), (general_time - time).to_double()},
        opts);
    return benefit > min_benefit ? benefit : 0;
  };
  return propose_inlining({action::inline_call, "hot call to ", is_candidate, compute_benefit},
                          context);
}

}  // namespace callheat
