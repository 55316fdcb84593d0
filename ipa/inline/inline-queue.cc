#include "ipa/inline/inline-queue.h"

#include "gimple/inspect/traits.h"
#include "gimple/inspect/walk.h"

namespace callheat {
namespace {

// Under LTO only the values are left of what the user passed, so those below GCC's defaults at -O2
// are taken for the user's.
bool has_user_limits(tree decl) {
  return !opt_for_fn(decl, flag_inline_functions) ||
         !opt_for_fn(decl, flag_inline_small_functions) || opt_for_fn(decl, flag_no_inline) ||
         opt_for_fn(decl, param_max_inline_insns_auto) < 15 ||
         opt_for_fn(decl, param_max_inline_insns_single) < 70 ||
         opt_for_fn(decl, param_inline_unit_growth) < 40 ||
         global_options_set.x_param_max_inline_insns_auto ||
         global_options_set.x_param_max_inline_insns_single ||
         global_options_set.x_param_inline_unit_growth || flag_live_patching;
}

class inline_queue {
public:
  explicit inline_queue(const inline_policy &policy)
      : policy_(policy), hook_(symtab->add_edge_removal_hook(remove_call, this)) {}
  inline_queue(const inline_queue &) = delete;
  inline_queue &operator=(const inline_queue &) = delete;
  ~inline_queue() { symtab->remove_edge_removal_hook(hook_); }

  // Also those of the bodies that are inlined into the function.
  void push_calls(cgraph_node *node) {
    for (cgraph_edge *call = node->callees; call; call = call->next_callee)
      if (call->inline_failed)
        push_call(call, compute_benefit(call));
      else
        push_calls(call->callee);
  }

  // Null when no call is left.
  cgraph_edge *pop_best_call() {
    while (!queue_.empty()) {
      const auto [old_benefit, uid] = queue_.top();
      queue_.pop();
      const auto found = calls_.find(uid);
      if (found == calls_.end())
        continue;
      // Earlier inlining may have grown the callee or taken away part of the call's count.
      const double benefit = compute_benefit(found->second);
      if (benefit >= old_benefit * 0.99)
        return found->second;
      push_call(found->second, benefit);
    }
    return nullptr;
  }

private:
  static void remove_call(cgraph_edge *call, void *self) {
    static_cast<inline_queue *>(self)->calls_.erase(call->get_uid());
  }

  double compute_benefit(cgraph_edge *call) const {
    return policy_.is_candidate(call) && can_inline(call) ? policy_.compute_benefit(call) : 0;
  }

  void push_call(cgraph_edge *call, double benefit) {
    if (benefit > 0) {
      calls_[call->get_uid()] = call;
      queue_.emplace(benefit, call->get_uid());
    }
  }

  const inline_policy &policy_;
  cgraph_edge_hook_list *hook_;
  std::priority_queue<std::pair<double, int>> queue_;
  std::unordered_map<int, cgraph_edge *> calls_;
};

// Stock GCC would still call this inline function, and so export it.
bool is_exported_copy(const cgraph_node *node) {
  return node->externally_visible && (flag_shlib || in_lto_p) &&
         DECL_VISIBILITY(node->decl) == VISIBILITY_DEFAULT;
}

// Less the callee's own copy, if this is its last use.
std::uint64_t estimate_net_growth(cgraph_edge *call, int growth) {
  cgraph_node *callee = call->callee->ultimate_alias_target();
  if (callee == call->callee && !callee->callers->next_caller && !callee->has_aliases_p() &&
      !is_exported_copy(callee) && !DECL_EXTERNAL(callee->decl) &&
      callee->can_remove_if_no_direct_calls_p())
    growth -= ipa_size_summaries->get(callee)->size;
  return std::max(growth, 0);
}

void apply_inlining(cgraph_edge *call) {
  if (is_exported_copy(call->callee) && call->callee->get_comdat_group())
    call->callee->forced_by_abi = true;
  // Only when asked for the calls that became direct does GCC account for them.
  auto_vec<cgraph_edge *> new_direct_calls;
  inline_call(call, true, &new_direct_calls, nullptr, true);
}

}  // namespace

proposals propose_inlining(inline_policy policy, const transform_context &context) {
  if (!profile_info || !ipa_fn_summaries || context.opts.inline_growth_percent == 0)
    co_return;
  const stack_limits limits;
  inline_queue queue(policy);
  cgraph_node *node;
  FOR_EACH_DEFINED_FUNCTION (node)
    if (ipa_size_summaries->get(node) && !node->inlined_to && !node->alias &&
        !has_user_limits(node->decl))
      queue.push_calls(node);
  while (cgraph_edge *call = queue.pop_best_call()) {
    const int growth = estimate_edge_growth(call);
    if (!is_within_growth_limits(call, growth) || !limits.allows_inlining(call))
      continue;
    const location_t location =
        call->call_stmt && !in_lto_p ? gimple_location(call->call_stmt) : UNKNOWN_LOCATION;
    co_yield make_change(
        proposal_site::create_in(get_root_caller(call)->decl, location, call->get_uid()),
        {policy.what,
         policy.subject_prefix + get_display_name(call->callee->ultimate_alias_target()->decl), "",
         get_count(call->count), estimate_net_growth(call, growth)},
        [&] {
          apply_inlining(call);
          queue.push_calls(call->callee);
        });
  }
}

std::uint64_t estimate_program_size() {
  std::uint64_t size = 0;
  cgraph_node *node;
  FOR_EACH_DEFINED_FUNCTION (node)
    if (ipa_size_summaries && ipa_size_summaries->get(node) && !node->inlined_to && !node->alias &&
        !DECL_EXTERNAL(node->decl) && !has_trait(node->decl, trait::stock_version))
      size += ipa_size_summaries->get(node)->size;
  return size;
}

}  // namespace callheat
