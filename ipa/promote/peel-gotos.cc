// Tests for a handler's usual successors ahead of its computed goto:
//
//   goto *table[index];    =>    if (index == 3) goto add; else goto *table[index];
//
// GCC later copies the remaining indirect jump into each handler that it optimizes for speed.
#include "core/plan/goto-plan.h"
#include "core/support/shares.h"

#include "compat/versions.h"

#include "gimple/emit/emitter.h"
#include "gimple/inspect/trust.h"
#include "gimple/inspect/walk.h"
#include "gimple/switch/goto-sites.h"

#include "ipa/driver/unit-context.h"

namespace callheat {
namespace {

// Whether the unit sees every use of the variable, and each is a load. GCC finds that only later.
bool is_never_written(varpool_node *table) {
  ipa_ref *reference = nullptr;
  for (unsigned index = 0; table->iterate_referring(index, reference); index++)
    if (reference->use != IPA_REF_LOAD)
      return false;
  return !TREE_PUBLIC(table->decl) && table->all_refs_explicit_p();
}

// The initializer of the load's table, if the table always holds it; else null.
tree find_table_content(gimple *load) {
  const tree entry = gimple_assign_rhs1(load);
  varpool_node *table = varpool_node::get(TREE_OPERAND(entry, 0));
  if (!table || !is_trusted_definition(table) || !integer_zerop(array_ref_low_bound(entry)) ||
      !(TREE_READONLY(table->decl) || is_never_written(table)))
    return NULL_TREE;
  const tree content = DECL_INITIAL(table->decl);
  return content && TREE_CODE(content) == CONSTRUCTOR ? content : NULL_TREE;
}

// The label of the current function at this index of the load's table; else null.
tree find_label(gimple *load, tree content, std::uint64_t index) {
  const tree type = TREE_TYPE(find_goto_index(load));
  tree value = content && wi::fits_to_tree_p(widest_int(index), type)
                   ? get_array_ctor_element_at_index(content, index)
                   : NULL_TREE;
  if (!value)
    return NULL_TREE;
  STRIP_NOPS(value);
  const tree label = TREE_CODE(value) == ADDR_EXPR ? TREE_OPERAND(value, 0) : NULL_TREE;
  return label && TREE_CODE(label) == LABEL_DECL && DECL_CONTEXT(label) == current_function_decl &&
                 label_to_block(cfun, label) &&
                 find_edge(gimple_bb(find_goto(load)), label_to_block(cfun, label))
             ? label
             : NULL_TREE;
}

std::string describe_label(tree label) {
  return DECL_NAME(label) ? std::format("label {}", IDENTIFIER_POINTER(DECL_NAME(label)))
                          : "a label";
}

// Whether the load's block either has the goto, or leads to it through nothing but PHIs that pass
// the loaded value on. No block between the two may be a target of the goto.
bool can_peel(gimple *load) {
  constexpr unsigned max_block_count = 8;
  const gimple *jump = find_goto(load);
  if (!jump || SSA_NAME_OCCURS_IN_ABNORMAL_PHI(find_goto_index(load)))
    return false;
  tree value = gimple_assign_lhs(load);
  basic_block block = gimple_bb(load);
  for (unsigned count = 0; block != gimple_bb(jump); count++) {
    if (count == max_block_count || !single_succ_p(block) ||
        single_succ_edge(block)->flags & EDGE_COMPLEX)
      return false;
    const edge way = single_succ_edge(block);
    block = way->dest;
    const gimple *first = *gsi_start_nondebug_after_labels_bb(block);
    if ((first && first != jump) || bb_has_abnormal_pred(block))
      return false;
    use_operand_p use = nullptr;
    gimple *user = nullptr;
    if (single_imm_use(value, &use, &user) && is_a<gphi *>(user) && gimple_bb(user) == block &&
        PHI_ARG_DEF_FROM_EDGE(user, way) == value)
      value = gimple_phi_result(user);
  }
  return value == gimple_goto_dest(jump);
}

// Where a direct jump enters each handler. That is behind the label's block, because the values
// that an abnormal edge brings must all share one register with their PHIs.
using handler_entries = std::map<tree, basic_block>;

class goto_peeler : private emitter {
public:
  explicit goto_peeler(gimple *load)
      : emitter(create_at_goto(load)), load_(load), dispatch_(gimple_bb(find_goto(load))) {}

  //   [handler] --> [goto] ==> [label] --> [entry]
  //       `--true--> [PHIs of goto] --> [PHIs of label] --^
  void peel_label(std::uint64_t value, tree label, std::uint64_t count, handler_entries &entries) {
    const basic_block label_block = label_to_block(cfun, label);
    if (!entries.contains(label))
      entries[label] = split_block_after_labels(label_block)->dest;
    const edge fallback = single_succ_edge(get_block());
    const edge indirect = find_edge(dispatch_, label_block);
    // In a damaged profile, the label may have run less often than this site claims.
    const profile_probability taken =
        compute_probability(std::min(count, get_count(indirect->count())), get_count(get_block()));
    const tree index = TREE_OPERAND(gimple_assign_rhs1(load_), 1);
    end_with_test(EQ_EXPR, index, build_int_cstu(TREE_TYPE(index), value));
    fallback->flags = EDGE_FALSE_VALUE;
    fallback->probability = taken.invert();

    position_ = gsi_start_bb(create_successor(EDGE_TRUE_VALUE, taken));
    const profile_count direct_count = get_block()->count;
    if (get_count(direct_count))  // Else the edges may have no counts to redistribute.
      reduce_edge_count(indirect, get_count(direct_count));
    for (edge way = fallback; way->src != label_block;
         way = way->dest == dispatch_ ? indirect : single_succ_edge(way->dest)) {
      position_ = gsi_start_bb(create_successor(EDGE_FALLTHRU, profile_probability::always()));
      copy_phis(way);
      way->dest->count -= direct_count;
    }
    make_single_succ_edge(get_block(), entries[label], EDGE_FALLTHRU);
    position_ = gsi_start_bb(split_edge(fallback));
  }

private:
  // At the end of a block that has only PHIs between it and the goto.
  static emitter create_at_goto(gimple *load) {
    free_dominance_info(CDI_DOMINATORS);
    free_dominance_info(CDI_POST_DOMINATORS);
    if (const basic_block block = gimple_bb(load); block == gimple_bb(find_goto(load))) {
      gimple_stmt_iterator last = gsi_last_nondebug_bb(block);
      gsi_prev(&last);
      split_block(block, *last);
    }
    return create_at_block_end(split_edge(single_succ_edge(gimple_bb(load))),
                               gimple_location(load));
  }

  // Gives the current block its own definitions of the values that `original` carries, but not of
  // the goto's target.
  void copy_phis(edge original) const {
    for (auto at = gsi_start_nonvirtual_phis(original->dest); !gsi_end_p(at);
         gsi_next_nonvirtual_phi(&at)) {
      if (is_goto_target(at.phi()))
        continue;
      gphi *copy = create_phi_node(NULL_TREE, get_block());
      create_new_def_for(gimple_phi_result(at.phi()), copy, gimple_phi_result_ptr(copy));
      add_phi_arg(copy, PHI_ARG_DEF_FROM_EDGE(at.phi(), original), single_pred_edge(get_block()),
                  UNKNOWN_LOCATION);
    }
  }

  bool is_goto_target(gphi *phi) const {
    use_operand_p use = nullptr;
    gimple *user = load_;
    while (user != phi && !computed_goto_p(user))
      single_imm_use(gimple_get_lhs(user), &use, &user);
    return user == phi;
  }

  gimple *load_;
  basic_block dispatch_;
};

}  // namespace

proposals propose_peel_gotos(const promotion_stage &context) {
  const options &opts = context.opts;
  if (!opts.promotes_tables() || !cfun->has_forced_label_in_static || cfun->calls_setjmp ||
      cfun->has_nonlocal_label)
    co_return;
  std::vector<std::pair<gimple *, const site_profile *>> sites;
  for (const auto &[statement, annotation] : list_annotated_sites())
    if (const site_profile *site = context.sites.find_site(annotation);
        site && find_goto_index(statement) && is_hot(statement, opts))
      sites.emplace_back(statement, site);
  std::ranges::stable_sort(sites, std::greater{},
                           [](const auto &site) { return site.second->count; });

  const cost_model costs{uses_retpolines(current_function_decl)};
  handler_entries entries;
  for (const auto &[load, site] : sites) {
    if (!can_peel(load))
      continue;
    const std::uint64_t count = get_count(gimple_bb(load));
    const tree content = find_table_content(load);
    std::vector<tree> labels;
    std::vector<candidate> candidates;
    for (const value_count &index : site->values)
      candidates.push_back({rescale_count(index.count, site->count, count), 0,
                            labels.emplace_back(find_label(load, content, index.value))
                                ? std::nullopt
                                : std::optional(refusal::target_unavailable),
                            costs.get_indirect_cycles()});
    const guard_plan plan =
        plan_guards(count, candidates, create_goto_limits(opts, context.size_budget));
    proposal change{.site = proposal_site::create_at(load, count), .subject = "any label"};
    for (const guard &item : plan.guards)
      change.outcomes.push_back({action::peel, describe_label(labels[item.candidate]),
                                 get_message(guard_operand::index), item.count,
                                 cost_model::guard_size, guard_operand::index});
    if (plan.guards.empty() && !plan.refusals.empty())
      change.outcomes.push_back({action::peel, change.subject,
                                 std::unexpected(plan.find_main_refusal(candidates)), count});
    if (!plan.guards.empty())
      change.apply = [&] {
        goto_peeler rewriter(load);
        for (const guard &item : plan.guards)
          rewriter.peel_label(site->values[item.candidate].value, labels[item.candidate],
                              item.count, entries);
      };
    co_yield std::move(change);
  }
}

}  // namespace callheat
