#include "gimple/switch/goto-sites.h"

namespace callheat {

gimple *find_goto(gimple *load) {
  constexpr unsigned max_phi_count = 4;
  tree value = gimple_assign_lhs(load);
  use_operand_p use = nullptr;
  gimple *user = nullptr;
  for (unsigned count = 0; count <= max_phi_count && single_imm_use(value, &use, &user); count++) {
    if (!is_a<gphi *>(user))
      return computed_goto_p(user) ? user : nullptr;
    value = gimple_phi_result(user);
  }
  return nullptr;
}

tree find_goto_index(gimple *load) {
  if (!cfun->has_forced_label_in_static || !gimple_assign_load_p(load) ||
      gimple_has_volatile_ops(load) || TREE_CODE(gimple_assign_lhs(load)) != SSA_NAME ||
      TREE_CODE(gimple_assign_rhs1(load)) != ARRAY_REF)
    return NULL_TREE;
  const tree table = TREE_OPERAND(gimple_assign_rhs1(load), 0);
  const tree index = TREE_OPERAND(gimple_assign_rhs1(load), 1);
  return VAR_P(table) && TREE_STATIC(table) && TREE_CODE(index) == SSA_NAME &&
                 TYPE_PRECISION(TREE_TYPE(index)) <= 64 && find_goto(load)
             ? index
             : NULL_TREE;
}

}  // namespace callheat
