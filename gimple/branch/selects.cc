// GCC chooses between a branch and conditional moves by frequency, which does not tell a random
// branch from an alternating one. These two transforms choose by the mispredictions of training.
#include "compat/versions.h"

#include "gimple/branch/hammock.h"
#include "gimple/driver/context.h"
#include "gimple/emit/emitter.h"
#include "gimple/inspect/traits.h"
#include "gimple/inspect/walk.h"

namespace callheat {
namespace {

struct branch_site {
  gcond *test;
  const site_profile *profile;
};

// A branch comes after those in its arms.
std::vector<branch_site> collect_hot_branches(const transform_context &context) {
  std::vector<branch_site> branches;
  if (!VALUE_HISTOGRAMS(cfun) || flag_sanitize || flag_sanitize_coverage ||
      cfun->can_throw_non_call_exceptions)
    return branches;
  for (const basic_block block : list_blocks_in_order() | std::views::reverse)
    if (auto *test = safe_dyn_cast<gcond *>(get_last_statement(block));
        test && is_hot(test, context.opts))
      if (const site_profile *profile = context.sites.find_site(test))
        branches.push_back({test, profile});
  return branches;
}

outcome describe_branch(const branch_site &branch, action what, std::string_view method) {
  return {what, "a branch",
          std::format("{}, as {}% are mispredicted", method,
                      rescale_count(branch.profile->mispredictions, branch.profile->count, 100)),
          get_count(gimple_bb(branch.test))};
}

// GCC may assume anything of an undefined value, and the names of an abnormal PHI must not get
// longer live ranges.
bool can_use_anywhere(tree value) {
  return TREE_CODE(value) != SSA_NAME ||
         (!ssa_name_maybe_undef_p(value) && !SSA_NAME_OCCURS_IN_ABNORMAL_PHI(value));
}

// Floating-point arithmetic can trap unless the user has said that its exceptions do not matter.
bool can_speculate(gimple *statement) {
  constexpr int max_time = 2;
  return !gimple_vuse(statement) && !gimple_has_side_effects(statement) &&
         !gimple_could_trap_p(statement) &&
         estimate_num_insns(statement, &eni_time_weights) <= max_time &&
         std::ranges::all_of(
             std::span(gimple_ops(statement), gimple_num_ops(statement)),
             [](tree operand) { return is_gimple_val(operand) && can_use_anywhere(operand); });
}

bool is_less(tree_code code) { return code == LT_EXPR || code == LE_EXPR; }

bool can_convert(const hammock &region) {
  const auto can_merge = [&](gphi *phi) {
    return !SSA_NAME_OCCURS_IN_ABNORMAL_PHI(gimple_phi_result(phi)) &&
           can_use_anywhere(PHI_ARG_DEF_FROM_EDGE(phi, region.true_exit)) &&
           can_use_anywhere(PHI_ARG_DEF_FROM_EDGE(phi, region.false_exit));
  };
  const tree_code code = gimple_cond_code(region.test);
  return (!FLOAT_TYPE_P(TREE_TYPE(gimple_cond_lhs(region.test))) || is_less(code) ||
          is_less(swap_tree_comparison(code))) &&
         std::ranges::all_of(region.statements, can_speculate) &&
         std::ranges::all_of(region.list_merging_phis(), can_merge);
}

// Moves the statements before the test. The blocks of the false arm become unreachable.
void hoist_arm(edge exit, gcond *test) {
  std::vector<basic_block> blocks;
  for (basic_block block = exit->src; block != gimple_bb(test); block = single_pred(block))
    blocks.push_back(block);
  for (const basic_block block : blocks | std::views::reverse) {
    block->count = gimple_bb(test)->count;
    for (auto from = gsi_start_bb(block); !gsi_end_p(from);) {
      gimple *statement = *from;
      if (!is_gimple_assign(statement)) {
        gsi_remove(&from, true);  // A debug statement, which would now hold on both paths.
        continue;
      }
      gimple_stmt_iterator to = gsi_for_stmt(test);
      gsi_move_before(&from, &to, GSI_NEW_STMT);
      reset_flow_sensitive_info(gimple_assign_lhs(statement));
      if (gimple_needing_rewrite_undefined(statement))
        rewrite_to_defined_unconditional(&to);
    }
  }
}

//   if (c) a = ...; else b = ...;  x = PHI <a, b>    =>    a = ...; b = ...; x = c ? a : b
void convert_to_selects(const hammock &region) {
  gcond *test = region.test;
  const basic_block head = gimple_bb(test);
  free_dominance_info(CDI_DOMINATORS);
  free_dominance_info(CDI_POST_DOMINATORS);
  hoist_arm(region.true_exit, test);
  hoist_arm(region.false_exit, test);
  emitter code = emitter::create_before(test);
  const tree condition =
      code.emit_comparison(gimple_cond_code(test), gimple_cond_lhs(test), gimple_cond_rhs(test));
  for (gphi *phi : region.list_merging_phis()) {
    const tree type = TREE_TYPE(gimple_phi_result(phi));
    const tree select = build3(COND_EXPR, type, condition,
                               unshare_expr(PHI_ARG_DEF_FROM_EDGE(phi, region.true_exit)),
                               unshare_expr(PHI_ARG_DEF_FROM_EDGE(phi, region.false_exit)));
    SET_PHI_ARG_DEF(phi, region.true_exit->dest_idx, code.emit_copy(type, select));
  }

  edge kept = nullptr, removed = nullptr;
  extract_true_false_edges_from_block(head, &kept, &removed);
  std::vector<basic_block> unreachable;
  for (basic_block block = region.false_exit->src; block != head; block = single_pred(block))
    unreachable.push_back(block);
  remove_edge(removed);
  std::ranges::for_each(unreachable, delete_basic_block);
  gimple_stmt_iterator position = gsi_for_stmt(test);
  gsi_remove(&position, true);
  kept->flags = (kept->flags & ~EDGE_TRUE_VALUE) | EDGE_FALLTHRU;
  kept->probability = profile_probability::always();
}

// The floating-point `<` or `<=` that the statement selects by; else null.
gassign *find_less_comparison(gimple *statement) {
  if (!is_gimple_assign(statement) || gimple_assign_rhs_code(statement) != COND_EXPR ||
      TREE_CODE(gimple_assign_rhs1(statement)) != SSA_NAME)
    return nullptr;
  auto *comparison = dyn_cast<gassign *>(SSA_NAME_DEF_STMT(gimple_assign_rhs1(statement)));
  if (!comparison || !is_less(gimple_assign_rhs_code(comparison)))
    return nullptr;
  const tree type = TREE_TYPE(gimple_assign_rhs1(comparison));
  return SCALAR_FLOAT_TYPE_P(type) && has_select_instruction(type, type) ? comparison : nullptr;
}

// GCC expands a select without a branch only by `>` or `>=`, and it moves a constant to the right.
void swap_comparison(gassign *comparison) {
  tree greater = gimple_assign_rhs2(comparison);
  if (CONSTANT_CLASS_P(greater))
    greater = emitter::create_before(comparison).emit_opaque_copy(greater, "=x");
  gimple_assign_set_rhs_code(comparison, swap_tree_comparison(gimple_assign_rhs_code(comparison)));
  gimple_assign_set_rhs2(comparison, gimple_assign_rhs1(comparison));
  gimple_assign_set_rhs1(comparison, greater);
  update_stmt(comparison);
}

// GCC makes no conditional move of an arm with a volatile asm.
void keep_branch(const hammock &region) {
  const basic_block head = gimple_bb(region.test);
  const edge rarer =
      region.true_exit->count() < region.false_exit->count() ? region.true_exit : region.false_exit;
  const edge with_block = rarer->src != head          ? rarer
                          : rarer == region.true_exit ? region.false_exit
                                                      : region.true_exit;
  emitter::create_at_block_start(with_block->src).emit_barrier(false);
}

}  // namespace

proposals propose_select_branches(const before_jump_threading &context) {
  const std::vector<branch_site> branches = collect_hot_branches(context);
  if (branches.empty() || !flag_if_conversion)
    co_return;
  mark_ssa_maybe_undefs();
  for (const branch_site &branch : branches)
    if (const std::optional<hammock> region = find_hammock(branch.test);
        region && can_convert(*region) &&
        (context.opts.aggressive ||
         are_selects_profitable(*branch.profile, region->compute_cost())))
      co_yield make_change(proposal_site::create_at(branch.test),
                           describe_branch(branch, action::select, "to selects"),
                           [&] { convert_to_selects(*region); });
}

// Runs after the last pass that puts operands in GCC's canonical order.
proposals propose_select_comparisons(const before_tail_calls &context) {
  if (!context.opts.select_branches || !has_trait(current_function_decl, trait::changed))
    co_return;
  for (gimple *statement : list_statements(cfun))
    if (gassign *comparison = find_less_comparison(statement))
      co_yield make_adjustment(current_function_decl, [&] { swap_comparison(comparison); });
}

proposals propose_keep_branches(const before_tail_calls &context) {
  for (const branch_site &branch : collect_hot_branches(context))
    if (const std::optional<hammock> region = find_hammock(branch.test);
        region && has_predictable_pattern(*branch.profile))
      co_yield make_change(proposal_site::create_at(branch.test),
                           describe_branch(branch, action::keep_branch, "as a branch"),
                           [&] { keep_branch(*region); });
}

}  // namespace callheat
