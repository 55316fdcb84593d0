#include "core/plan/inline-plan.h"

#include "ipa/inline/inline-legality.h"

#include "gimple/driver/context.h"
#include "gimple/emit/declare.h"
#include "gimple/inspect/traits.h"
#include "gimple/inspect/walk.h"

namespace callheat {
namespace {

// Nothing is known of a function that was compiled without the plugin.
bool is_uncopyable(tree decl) {
  return !has_trait(decl, trait::inspected) || has_trait(decl, trait::not_copyable) ||
         has_trait(decl, trait::reads_return_address);
}

bool needs_own_frame(tree decl) { return has_trait(decl, trait::needs_own_frame); }

// Without LTO, a function of another unit can call back. The standard libraries do so only to a
// bounded depth.
bool may_call_back(const cgraph_node *external) {
  return !in_lto_p && !fndecl_built_in_p(external->decl) &&
         !has_attribute(external->decl, "leaf") && !DECL_IS_OPERATOR_NEW_P(external->decl) &&
         !DECL_IS_OPERATOR_DELETE_P(external->decl) &&
         !get_assembler_name(external->decl).starts_with("__cxa_") &&
         !get_assembler_name(external->decl).contains("St");
}

// The functions on a cycle of the call graph. One more vertex stands for the unknown callees.
std::vector<cgraph_node *> find_recursive_functions() {
  constexpr int unknown = 0;
  std::vector<cgraph_node *> nodes{nullptr};
  std::unordered_map<const cgraph_node *, int> vertices;
  cgraph_node *node;
  FOR_EACH_DEFINED_FUNCTION (node) {
    vertices[node] = static_cast<int>(nodes.size());
    nodes.push_back(node);
  }
  graph *calls = new_graph(static_cast<int>(nodes.size()));
  FOR_EACH_DEFINED_FUNCTION (node) {
    const int vertex = vertices[node];
    if (node->alias && node->analyzed && node->get_alias_target()->definition)
      add_edge(calls, vertex, vertices[node->get_alias_target()]);
    if (node->indirect_calls)
      add_edge(calls, vertex, unknown);
    if (node->address_taken || (node->externally_visible && !in_lto_p))
      add_edge(calls, unknown, vertex);
    for (const cgraph_edge *call = node->callees; call; call = call->next_callee)
      if (call->callee->definition || may_call_back(call->callee))
        add_edge(calls, vertex, call->callee->definition ? vertices[call->callee] : unknown);
  }
  graphds_scc(calls, nullptr);
  std::vector<cgraph_node *> recursive;
  for (std::size_t index = 1; index < nodes.size(); index++)
    for (const graph_edge *call = calls->vertices[index].succ; call; call = call->succ_next)
      if (calls->vertices[call->dest].component == calls->vertices[index].component) {
        recursive.push_back(nodes[index]);
        break;
      }
  free_graph(calls);
  return recursive;
}

// The end of the callee's variables in the frame of the root caller; 0 if it has none.
HOST_WIDE_INT estimate_inlined_frame(cgraph_edge *call) {
  const ipa_fn_summary *callee = ipa_fn_summaries->get(call->callee->ultimate_alias_target());
  if (!callee || !callee->estimated_stack_size)
    return 0;
  return ipa_get_stack_frame_offset(call->caller) +
         ipa_size_summaries->get(call->caller)->estimated_self_stack_size +
         callee->estimated_stack_size;
}

// Whether the call exists only because callheat promoted or bound it.
bool is_new_call(cgraph_edge *call) {
  const cgraph_node *callee = call->callee->ultimate_alias_target();
  return (has_trait(call->caller->decl, trait::promoted) &&
          (callee->address_taken || callee != call->callee)) ||
         (has_trait(call->caller->decl, trait::local_version) &&
          has_trait(callee->decl, trait::bound));
}

// GCC inlines a function that has one caller, which is safe only as long as nobody copies that
// caller. A function that is declared inline is written to be copied.
bool has_copied_caller(const cgraph_node *node) {
  if (!has_trait(node->decl, trait::not_copyable) || DECL_DECLARED_INLINE_P(node->decl))
    return false;
  for (const cgraph_edge *call = node->callers; call; call = call->next_caller)
    if (has_trait(call->caller->decl, trait::changed))
      return true;
  return false;
}

bool is_unsafe_to_inline(cgraph_edge *call, const stack_limits &limits) {
  const cgraph_node *callee = call->callee->ultimate_alias_target();
  // A thunk has no body to inspect.
  return has_trait(callee->decl, trait::not_copyable) ||
         (!callee->thunk && !has_trait(callee->decl, trait::inspected)) ||
         !limits.allows_inlining(call);
}

}  // namespace

cgraph_node *get_root_caller(const cgraph_edge *call) {
  return call->caller->inlined_to ? call->caller->inlined_to : call->caller;
}

bool can_inline(cgraph_edge *call) {
  if (!call->inline_failed || cgraph_inline_failed_type(call->inline_failed) == CIF_FINAL_ERROR ||
      call->speculative || call->call_stmt_cannot_inline_p || call->caller->thunk)
    return false;
  cgraph_node *caller = get_root_caller(call);
  availability available = AVAIL_UNSET;
  const cgraph_node *callee = call->callee->ultimate_alias_target(&available, caller);
  const ipa_fn_summary *summary = ipa_fn_summaries->get(const_cast<cgraph_node *>(callee));
  if (!callee->definition || callee->thunk || available <= AVAIL_INTERPOSABLE || !summary ||
      !summary->inlinable || callee->calls_comdat_local || !ipa_fn_summaries->get(caller) ||
      DECL_DISREGARD_INLINE_LIMITS(callee->decl) || has_inlined_function(callee, is_uncopyable))
    return false;
  for (const cgraph_node *outer = call->caller; outer;
       outer = outer->inlined_to ? outer->callers->caller : nullptr)
    if (outer->decl == callee->decl)
      return false;
  const tree caller_personality = DECL_FUNCTION_PERSONALITY(caller->decl);
  const tree callee_personality = DECL_FUNCTION_PERSONALITY(callee->decl);
  const auto is_special = [](tree decl) {
    return has_attribute(decl, "no_sanitize") || has_attribute(decl, "no_sanitize_coverage") ||
           has_attribute(decl, "optimize") || has_attribute(decl, "strub") ||
           lookup_attribute("strub", TYPE_ATTRIBUTES(TREE_TYPE(decl)));
  };
  return (!caller_personality || !callee_personality || caller_personality == callee_personality) &&
         !flag_tm && !is_special(caller->decl) && !is_special(callee->decl) &&
         opts_for_fn(caller->decl) == opts_for_fn(callee->decl) &&
         targetm.target_option.can_inline_p(caller->decl, callee->decl);
}

stack_limits::stack_limits() {
  for (cgraph_node *node : find_recursive_functions())
    if (const ipa_fn_summary *summary = node->inlined_to ? nullptr : ipa_fn_summaries->get(node))
      recursive_frame_bytes_[node->get_uid()] = summary->estimated_stack_size;
}

bool stack_limits::allows_inlining(cgraph_edge *call) const {
  const cgraph_node *callee = call->callee->ultimate_alias_target();
  const auto recursive = recursive_frame_bytes_.find(get_root_caller(call)->get_uid());
  if (has_inlined_function(callee, needs_own_frame))
    return false;
  // Inlined at a musttail call, the callee's tail calls would lose that guarantee.
  return recursive == recursive_frame_bytes_.end() ||
         (is_recursive_frame_allowed(estimate_inlined_frame(call), recursive->second) &&
          !(needs_own_frame(call->caller->decl) &&
            recursive_frame_bytes_.contains(callee->get_uid())));
}

bool is_within_growth_limits(cgraph_edge *call, int growth) {
  cgraph_node *caller = get_root_caller(call);
  const ipa_size_summary &summary = *ipa_size_summaries->get(caller);
  const caller_growth size{
      std::max(summary.self_size,
               ipa_size_summaries->get(call->callee->ultimate_alias_target())->self_size),
      summary.size + growth, opt_for_fn(caller->decl, param_large_function_insns),
      opt_for_fn(caller->decl, param_large_function_growth)};
  const caller_growth frame{
      summary.estimated_self_stack_size, estimate_inlined_frame(call),
      std::max<HOST_WIDE_INT>(opt_for_fn(caller->decl, param_large_stack_frame),
                              ipa_fn_summaries->get(caller)->estimated_stack_size),
      opt_for_fn(caller->decl, param_stack_frame_growth)};
  return size.is_within_limit() && frame.is_within_limit();
}

// Applies the same rules to GCC's inliner, at the calls that stock GCC would not have.
proposals propose_inlining_limits(const before_inlining &) {
  if (!profile_info || !ipa_fn_summaries)
    co_return;
  co_yield make_adjustment(NULL_TREE, [] {
    const stack_limits limits;
    cgraph_node *node;
    FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node) {
      if (!ipa_size_summaries->get(node) || DECL_DISREGARD_INLINE_LIMITS(node->decl))
        continue;
      if (has_copied_caller(node))
        for (cgraph_edge *call = node->callers; call; call = call->next_caller)
          if (call->inline_failed)
            call->inline_failed = CIF_FUNCTION_NOT_INLINABLE;
      for (cgraph_edge *call = node->callees; call; call = call->next_callee)
        if (call->inline_failed && call->callee->definition &&
            !DECL_DISREGARD_INLINE_LIMITS(call->callee->decl) && is_new_call(call) &&
            is_unsafe_to_inline(call, limits))
          call->inline_failed = CIF_FUNCTION_NOT_INLINABLE;
    }
  });
}

}  // namespace callheat
