#include "gimple/sites/sites.h"

#include "gimple/inspect/copy-legality.h"
#include "gimple/inspect/walk.h"
#include "ipa/promote/version-loop.h"

namespace callheat {

std::optional<invariant_loop> find_invariant_loop(gcall *call) {
  class loop *enclosing = gimple_bb(call)->loop_father;
  const tree pointer = get_called_pointer(call);
  if (!loop_outer(enclosing) || enclosing->inner || !enclosing->latch ||
      loops_state_satisfies_p(LOOPS_NEED_FIXUP) || TREE_CODE(pointer) != SSA_NAME ||
      cfun->calls_setjmp || cfun->has_nonlocal_label || SSA_NAME_OCCURS_IN_ABNORMAL_PHI(pointer))
    return std::nullopt;
  if (const basic_block source = gimple_bb(SSA_NAME_DEF_STMT(pointer));
      source && flow_bb_inside_loop_p(enclosing, source))
    return std::nullopt;

  invariant_loop found;
  bool can_copy = true;
  // get_loop_body would need the dominators of the whole function.
  std::set<basic_block> body{enclosing->header};
  for (std::vector<basic_block> pending{enclosing->header}; !pending.empty();) {
    const basic_block block = pending.back();
    pending.pop_back();
    found.size += estimate_size(block);
    can_copy = can_copy && can_copy_block(block) && !bb_has_abnormal_pred(block) &&
               !(block->flags & BB_IRREDUCIBLE_LOOP);
    for (const edge exit : block->succs)
      if (exit->dest->loop_father == enclosing && body.insert(exit->dest).second)
        pending.push_back(exit->dest);
  }
  for (const edge entry : enclosing->header->preds)
    if (!flow_bb_inside_loop_p(enclosing, entry->src)) {
      found.entry_count += get_count(entry->count());
      can_copy = can_copy && !(entry->flags & EDGE_COMPLEX);
    }
  return can_copy ? std::optional(found) : std::nullopt;
}

//   loop { p (x); }   =>   if (p != f) loop { p (x); } else loop { p (x); }
gcall *version_loop(gcall *call, tree function, profile_probability taken) {
  // Earlier guards have left the virtual operands to be renamed.
  free_dominance_info(CDI_DOMINATORS);
  mark_virtual_operands_for_renaming(cfun);
  update_ssa(TODO_update_ssa);
  loop_optimizer_init(LOOPS_NORMAL);
  const std::vector<gimple *> statements = list_statements(gimple_bb(call));
  const auto position = std::ranges::find(statements, call) - statements.begin();
  const tree pointer = get_called_pointer(call);
  const tree differs = build2(NE_EXPR, boolean_type_node, pointer, build_fold_addr_expr(function));
  initialize_original_copy_tables();
  const class loop *copy = loop_version(gimple_bb(call)->loop_father, differs, nullptr,
                                        taken.invert(), taken, taken.invert(), taken, true);
  gcall *call_copy = nullptr;
  if (copy) {
    // A copy of a block has all of its statements but the labels.
    const std::vector<gimple *> copies = list_statements(get_bb_copy(gimple_bb(call)));
    call_copy = as_a<gcall *>(copies.at(copies.size() - (statements.size() - position)));
  }
  free_original_copy_tables();
  update_ssa(TODO_update_ssa);
  loop_optimizer_finalize();
  return call_copy;
}

}  // namespace callheat
