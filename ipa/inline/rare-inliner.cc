// With a profile, GCC inlines a call that training executed rarely or never only if that saves
// code. This inlines those that GCC would inline without a profile, unless there is evidence that
// they are cold. gimple/counts/unseen-code.cc does the same for the optimizations within a
// function.
#include "core/plan/inline-plan.h"

#include "gimple/counts/cold-blocks.h"
#include "gimple/emit/declare.h"
#include "gimple/inspect/walk.h"

#include "ipa/inline/inline-queue.h"

namespace callheat {
namespace {

int get_max_growth(const cgraph_edge *call) {
  const tree caller = get_root_caller(call)->decl;
  return DECL_DECLARED_INLINE_P(call->callee->decl)
             ? opt_for_fn(caller, param_max_inline_insns_single)
             : opt_for_fn(caller, param_max_inline_insns_auto);
}

bool is_rare_call(cgraph_edge *call) {
  const ipa_fn_summary *callee = ipa_fn_summaries->get(call->callee->ultimate_alias_target());
  return callee && callee->min_size < 2 * get_max_growth(call) &&
         is_instrumented_count(call->count) && !(call->count == profile_count::zero()) &&
         !maybe_hot_count_p(nullptr, call->count.ipa()) &&
         !(flags_from_decl_or_type(call->callee->decl) & (ECF_COLD | ECF_NORETURN)) &&
         !has_attribute(get_root_caller(call)->decl, "cold");
}

double compute_benefit(cgraph_edge *call) {
  const cgraph_node *caller = get_root_caller(call);
  return compute_rare_inline_benefit(
      {get_count(call->count), call->sreal_frequency().to_double(), estimate_edge_growth(call),
       get_max_growth(call), caller->only_called_at_startup || caller->only_called_at_exit});
}

}  // namespace

proposals propose_optimize_unseen(const after_inlining &context) {
  return propose_inlining({action::inline_rare, "call to ", is_rare_call, compute_benefit},
                          context);
}

// GCC takes a block for cold if it calls a function that never ran.
proposals propose_unseen_frequencies(const after_inlining &context) {
  if (!context.opts.optimize_unseen)
    co_return;
  cgraph_node *node;
  FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
    if (node->frequency == NODE_FREQUENCY_UNLIKELY_EXECUTED && is_instrumented_count(node->count) &&
        !has_attribute(node->decl, "cold"))
      co_yield make_adjustment(node->decl, [&] { node->frequency = NODE_FREQUENCY_NORMAL; });
}

}  // namespace callheat
