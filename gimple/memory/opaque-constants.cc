// GCC folds a load from a shared library's exported constant once it knows the address, although
// another module may interpose the constant. Our inlining and guards make more addresses known, so
// this hides each one that GCC has not folded by itself:
//
//   x = table[index];    =>    pointer = asm ("", &table);  x = (*pointer)[index];
#include "gimple/driver/context.h"
#include "gimple/emit/emitter.h"
#include "gimple/inspect/walk.h"

namespace callheat {
namespace {

bool is_interposable_constant(tree decl) {
  return VAR_P(decl) && TREE_PUBLIC(decl) && TREE_READONLY(decl) && !TREE_THIS_VOLATILE(decl) &&
         !DECL_ARTIFICIAL(decl) && !DECL_COMDAT(decl) && !DECL_THREAD_LOCAL_P(decl) &&
         ADDR_SPACE_GENERIC_P(TYPE_ADDR_SPACE(TREE_TYPE(decl))) &&
         (!DECL_EXTERNAL(decl) || flag_generate_lto) && !targetm.binds_local_p(decl);
}

bool is_constant_address(tree operand) {
  const tree base = operand && TREE_CODE(operand) == ADDR_EXPR
                        ? get_base_address(TREE_OPERAND(operand, 0))
                        : NULL_TREE;
  return base && is_interposable_constant(base);
}

bool is_indexed_constant(tree reference) {
  const tree base = handled_component_p(reference) ? get_base_address(reference) : NULL_TREE;
  poly_int64 offset;
  return base && is_interposable_constant(base) &&
         !get_addr_base_and_unit_offset(reference, &offset);
}

tree emit_opaque_address(emitter code, tree address) {
  return code.emit_opaque_copy(code.emit_assignment(unshare_expr(address)), "=r");
}

void hide_address(gimple *statement, unsigned index) {
  const tree address =
      emit_opaque_address(emitter::create_before(statement), gimple_op(statement, index));
  gimple_set_op(statement, index, address);
  if (gimple_assign_single_p(statement))
    gimple_assign_set_rhs_code(statement, SSA_NAME);
  update_stmt(statement);
}

void hide_load(gimple *load, unsigned index) {
  tree reference = unshare_expr(gimple_op(load, index));
  tree *base = &reference;
  while (handled_component_p(*base))
    base = &TREE_OPERAND(*base, 0);
  const bool is_plain = DECL_P(*base);
  const tree address =
      emit_opaque_address(emitter::create_before(load),
                          is_plain ? build_fold_addr_expr(*base) : TREE_OPERAND(*base, 0));
  if (is_plain)
    *base = build_simple_mem_ref(address);
  else
    TREE_OPERAND(*base, 0) = address;
  gimple_set_op(load, index, reference);
  update_stmt(load);
}

// GCC already has what it needs to fold a call to a built-in.
bool can_edit_operands(gimple *statement) {
  return is_a<greturn *>(statement) || is_gimple_assign(statement) ||
         (is_gimple_call(statement) && !gimple_call_builtin_p(statement) &&
          !gimple_call_internal_p(statement) &&
          !(gimple_call_flags(statement) & ECF_RETURNS_TWICE));
}

std::vector<std::function<void()>> collect_edits() {
  std::vector<std::function<void()>> edits;
  for (gimple *statement : list_statements(cfun) | std::views::filter(can_edit_operands))
    for (unsigned index = 0; index < gimple_num_ops(statement); index++)
      if (const tree operand = gimple_op(statement, index); is_constant_address(operand))
        edits.emplace_back([=] { hide_address(statement, index); });
      else if (operand && is_indexed_constant(operand))
        edits.emplace_back([=] { hide_load(statement, index); });
  basic_block block;
  FOR_EACH_BB_FN (block, cfun)
    for (auto at = gsi_start_nonvirtual_phis(block); !gsi_end_p(at); gsi_next_nonvirtual_phi(&at))
      for (const edge entry : block->preds)
        if (const tree value = PHI_ARG_DEF_FROM_EDGE(at.phi(), entry);
            is_constant_address(value) && entry->src->index != ENTRY_BLOCK &&
            !bb_has_abnormal_pred(entry->src) && !(entry->flags & EDGE_ABNORMAL))
          edits.emplace_back([phi = at.phi(), index = entry->dest_idx, value] {
            const basic_block source = gimple_phi_arg_edge(phi, index)->src;
            SET_PHI_ARG_DEF(phi, index,
                            emit_opaque_address(emitter::create_at_block_start(source), value));
          });
  return edits;
}

}  // namespace

proposals propose_opaque_constants(const counts_loaded &) {
  if (!flag_shlib || !flag_semantic_interposition)
    co_return;
  if (const auto edits = collect_edits(); !edits.empty())
    co_yield make_adjustment(current_function_decl, [&] {
      for (const auto &edit : edits)
        edit();
      cgraph_edge::rebuild_edges();
    });
}

}  // namespace callheat
