#include "compat/versions.h"

#include "gimple/branch/hammock.h"

#include "gimple/inspect/walk.h"

namespace callheat {
namespace {

constexpr unsigned max_arm_blocks = 8;

bool is_register_assignment(const gimple *statement) {
  return is_gimple_assign(statement) && TREE_CODE(gimple_assign_lhs(statement)) == SSA_NAME;
}

bool is_free(gimple *assignment) {
  return gimple_assign_ssa_name_copy_p(assignment) ||
         CONVERT_EXPR_CODE_P(gimple_assign_rhs_code(assignment));
}

// Follows the arms of a branch until they join, within a budget of blocks and statements.
class arm_walker {
public:
  explicit arm_walker(bool allows_branches) : allows_branches_(allows_branches) {}

  // The edges by which the true and the false arm enter one block; null edges if they do not.
  std::pair<edge, edge> find_exits(basic_block block) {
    edge true_edge = nullptr, false_edge = nullptr;
    extract_true_false_edges_from_block(block, &true_edge, &false_edge);
    const edge true_exit = follow_arm(true_edge);
    const edge false_exit = true_exit ? follow_arm(false_edge) : nullptr;
    if (!false_exit || true_exit->dest != false_exit->dest)
      return {};
    return {true_exit, false_exit};
  }

  std::vector<gimple *> statements;

private:
  edge follow_arm(edge way) {
    for (; single_pred_p(way->dest); way = single_succ_edge(way->dest)) {
      const basic_block block = way->dest;
      if (block->index == EXIT_BLOCK || ++block_count_ > max_arm_blocks ||
          !gimple_seq_empty_p(phi_nodes(block)))
        return nullptr;
      for (auto at = gsi_start_nondebug_bb(block); !gsi_end_p(at); gsi_next_nondebug(&at)) {
        if (is_a<gcond *>(*at) && allows_branches_)
          return find_exits(block).first;
        if (gimple_code(*at) == GIMPLE_PREDICT)
          continue;
        if (!is_register_assignment(*at) ||
            (instruction_count_ += !is_free(*at)) > max_select_statements)
          return nullptr;
        statements.push_back(*at);
      }
      if (!single_succ_p(block))
        return nullptr;
    }
    return way->flags & EDGE_COMPLEX ? nullptr : way;
  }

  bool allows_branches_;
  unsigned block_count_ = 0;
  unsigned instruction_count_ = 0;
};

tree get_compared_type(const gcond *test) { return TREE_TYPE(gimple_cond_lhs(test)); }

}  // namespace

std::vector<gphi *> hammock::list_merging_phis() const {
  std::vector<gphi *> phis;
  for (auto at = gsi_start_nonvirtual_phis(true_exit->dest);
       !gsi_end_p(at) && phis.size() <= max_select_count; gsi_next_nonvirtual_phi(&at))
    if (!operand_equal_for_phi_arg_p(PHI_ARG_DEF_FROM_EDGE(at.phi(), true_exit),
                                     PHI_ARG_DEF_FROM_EDGE(at.phi(), false_exit)))
      phis.push_back(at.phi());
  return phis;
}

select_cost hammock::compute_cost() const {
  return {static_cast<std::uint32_t>(std::ranges::count_if(statements, std::not_fn(is_free))),
          static_cast<std::uint32_t>(list_merging_phis().size())};
}

std::optional<hammock> find_hammock(gcond *test) {
  arm_walker walker(false);
  const auto [true_exit, false_exit] = walker.find_exits(gimple_bb(test));
  if (!true_exit)
    return std::nullopt;
  hammock found{test, true_exit, false_exit, std::move(walker.statements)};
  const std::vector<gphi *> phis = found.list_merging_phis();
  const auto can_select = [&](const gphi *phi) {
    return has_select_instruction(TREE_TYPE(gimple_phi_result(phi)), get_compared_type(test));
  };
  if (phis.empty() || phis.size() > max_select_count || !std::ranges::all_of(phis, can_select))
    return std::nullopt;
  return found;
}

bool may_become_select(gcond *test) {
  // A comparison outside the test could need an exception edge.
  return !cfun->can_throw_non_call_exceptions &&
         has_select_instruction(get_compared_type(test), get_compared_type(test)) &&
         arm_walker(true).find_exits(gimple_bb(test)).first;
}

}  // namespace callheat
