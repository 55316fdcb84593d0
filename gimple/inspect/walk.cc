#include "gimple/inspect/walk.h"

namespace callheat {

std::vector<gimple *> list_statements(basic_block block) {
  std::vector<gimple *> statements;
  for (auto at = gsi_start_nondebug_bb(block); !gsi_end_p(at); gsi_next_nondebug(&at))
    statements.push_back(gsi_stmt(at));
  return statements;
}

std::vector<gimple *> list_statements(function *body) {
  std::vector<gimple *> statements;
  basic_block block;
  FOR_EACH_BB_FN (block, body)
    for (gimple *statement : list_statements(block))
      statements.push_back(statement);
  return statements;
}

gimple *get_last_statement(basic_block block) { return gsi_stmt(gsi_last_nondebug_bb(block)); }

std::vector<basic_block> list_blocks_in_order() {
  std::vector<int> order(n_basic_blocks_for_fn(cfun));
  order.resize(pre_and_rev_post_order_compute(nullptr, order.data(), false));
  return {std::from_range,
          order | std::views::transform([](int index) { return BASIC_BLOCK_FOR_FN(cfun, index); })};
}

std::vector<tree> list_arguments(const gcall *call) {
  std::vector<tree> arguments;
  for (unsigned index = 0; index < gimple_call_num_args(call); index++)
    arguments.push_back(gimple_call_arg(call, index));
  return arguments;
}

std::uint32_t estimate_size(basic_block block) {
  return estimate_num_insns_seq(bb_seq(block), &eni_size_weights);
}

std::uint32_t estimate_size(function *body) {
  std::uint32_t size = 0;
  basic_block block;
  FOR_EACH_BB_FN (block, body)
    size += estimate_size(block);
  return size;
}

std::uint64_t get_count_scale() {
  return profile_info ? std::max<gcov_type>(profile_info->cutoff, 1) : 1;
}

std::uint64_t get_count(const profile_count &count) {
  return count.ipa().initialized_p() ? count.ipa().to_gcov_type() / get_count_scale() : 0;
}

std::uint64_t get_count(basic_block block) { return get_count(block->count); }

bool was_executed(basic_block block) {
  return get_count(block) > (block->count.quality() == GUESSED ? max_unseen_count : 0);
}

profile_probability compute_probability(std::uint64_t part, std::uint64_t whole) {
  if (whole == 0)
    return profile_probability::even();
  for (part = std::min(part, whole); whole >> 32; whole >>= 1)
    part >>= 1;
  return profile_probability::probability_in_gcov_type(static_cast<gcov_type>(part),
                                                       static_cast<gcov_type>(whole));
}

void set_edge_counts(basic_block block, std::span<const std::uint64_t> counts) {
  const std::uint64_t total = std::ranges::fold_left(counts, 0, add_saturating);
  for (const auto [index, count] : std::views::enumerate(counts))
    EDGE_SUCC(block, index)->probability =
        total ? compute_probability(count, total) : compute_probability(1, counts.size());
}

void reduce_edge_count(edge reduced, std::uint64_t count) {
  std::vector<std::uint64_t> counts;
  for (const edge exit : reduced->src->succs) {
    const std::uint64_t edge_count = get_count(exit->count());
    counts.push_back(edge_count - (exit == reduced ? std::min(edge_count, count) : 0));
  }
  set_edge_counts(reduced->src, counts);
}

void scale_counts(cgraph_node *node, std::uint64_t numerator, std::uint64_t denominator) {
  const function_scope scope(node);
  basic_block block;
  FOR_ALL_BB_FN (block, cfun)
    if (block->count.nonzero_p())
      block->count = block->count
                         .apply_scale(static_cast<std::int64_t>(numerator),
                                      static_cast<std::int64_t>(denominator))
                         .force_nonzero();
  update_max_bb_count();
  cgraph_edge::rebuild_edges();
}

std::string get_assembler_name(tree decl) {
  return targetm.strip_name_encoding(IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(decl)));
}

bool has_body(cgraph_node *node) {
  return node->has_gimple_body_p() && gimple_has_body_p(node->decl) &&
         gimple_in_ssa_p(DECL_STRUCT_FUNCTION(node->decl));
}

std::vector<symtab_node *> list_used_symbols(symtab_node *node) {
  std::vector<symtab_node *> used;
  ipa_ref *reference = nullptr;
  for (unsigned index = 0; node->iterate_reference(index, reference); index++)
    used.push_back(reference->referred);
  if (const auto *function = dyn_cast<cgraph_node *>(node))
    for (const cgraph_edge *call = function->callees; call; call = call->next_callee)
      used.push_back(call->callee);
  return used;
}

bool has_inlined_function(const cgraph_node *node, bool (*predicate)(tree)) {
  for (const cgraph_edge *call = node->callees; call; call = call->next_callee)
    if (!call->inline_failed && has_inlined_function(call->callee, predicate))
      return true;
  return predicate(node->decl);
}

void repair_function() {
  free_dominance_info(CDI_DOMINATORS);
  free_dominance_info(CDI_POST_DOMINATORS);
  if (current_loops)
    loops_state_set(LOOPS_NEED_FIXUP);
  mark_virtual_operands_for_renaming(cfun);
  cleanup_tree_cfg(TODO_update_ssa);
  update_ssa(TODO_update_ssa);
  free_dominance_info(CDI_DOMINATORS);
}

}  // namespace callheat
