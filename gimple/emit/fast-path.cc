#include "gimple/emit/fast-path.h"

namespace callheat {

bool returns_normally(gcall *call) {
  return !(gimple_call_flags(call) & (ECF_NORETURN | ECF_RETURNS_TWICE)) &&
         (!stmt_ends_bb_p(call) || find_fallthru_edge(gimple_bb(call)->succs));
}

fast_path::fast_path(gcall *fallback) : emitter(create_before(fallback)), fallback_(fallback) {
  const edge entry = split_here();
  slow_ = entry->dest;
  const edge fallthrough = stmt_ends_bb_p(fallback)
                               ? single_pred_edge(split_edge(find_fallthru_edge(slow_->succs)))
                               : split_block(slow_, fallback);
  join_ = fallthrough->dest;
  if (const tree value = gimple_call_lhs(fallback); value && TREE_CODE(value) == SSA_NAME) {
    gimple_call_set_lhs(fallback, duplicate_ssa_name(value, fallback));
    update_stmt(fallback);
    result_ = value;
    add_phi_arg(create_phi_node(value, join_), gimple_call_lhs(fallback), fallthrough,
                UNKNOWN_LOCATION);
  }
  slow_->count = slow_->count.apply_probability(profile_probability::never());
  remove_edge(entry);
}

void fast_path::create_exit_edge(basic_block target, int flags, profile_probability probability,
                                 tree result) {
  const edge exit = make_edge(get_block(), target, flags);
  exit->probability = probability;
  if (target == slow_)
    slow_->count += exit->count();
  else if (result_)
    add_phi_arg(as_a<gphi *>(SSA_NAME_DEF_STMT(result_)), result, exit, UNKNOWN_LOCATION);
}

void fast_path::require_condition(tree_code code, tree first, tree second,
                                  profile_probability holds) {
  end_with_test(code, first, second);
  create_exit_edge(slow_, EDGE_FALSE_VALUE, holds.invert(), NULL_TREE);
  position_ = gsi_start_bb(create_successor(EDGE_TRUE_VALUE, holds));
}

void fast_path::require_nonnull(tree pointer, profile_probability holds) {
  require_condition(NE_EXPR, pointer, build_zero_cst(TREE_TYPE(pointer)), holds);
}

void fast_path::require_same_address(tree first, tree second) {
  const tree address = emit_address(first);
  require_condition(EQ_EXPR, address, emit_address(second), profile_probability::always());
}

tree fast_path::convert_to_result(tree value) {
  const tree destination = gimple_call_lhs(fallback_);
  return destination ? emit_conversion(TREE_TYPE(destination), value) : NULL_TREE;
}

void fast_path::yield_value(tree value) {
  value = convert_to_result(value);
  if (value && !result_)
    add_statement(gimple_build_assign(unshare_expr(gimple_call_lhs(fallback_)), value));
  create_exit_edge(join_, EDGE_FALLTHRU, profile_probability::always(), unshare_expr(value));
}

void fast_path::yield_if(tree_code code, tree first, tree second, profile_probability holds,
                         tree value) {
  end_with_test(code, first, second);
  const basic_block fallthrough = create_successor(EDGE_FALSE_VALUE, holds.invert());
  position_ = gsi_start_bb(create_successor(EDGE_TRUE_VALUE, holds));
  yield_value(value);
  position_ = gsi_start_bb(fallthrough);
}

void fast_path::fall_back() {
  create_exit_edge(slow_, EDGE_FALLTHRU, profile_probability::always(), NULL_TREE);
}

gcall *fast_path::yield_call(tree callee, tree type, const std::vector<tree> &arguments) {
  auto_vec<tree> values;
  for (const tree argument : arguments)
    values.safe_push(unshare_expr(argument));
  gcall *direct = gimple_build_call_vec(callee, values);
  gimple_call_set_fntype(direct, type);
  gimple_call_copy_flags(direct, fallback_);
  gimple_call_set_by_descriptor(direct, false);
  const tree destination = gimple_call_lhs(fallback_);
  const bool converts =
      destination && !useless_type_conversion_p(TREE_TYPE(destination), TREE_TYPE(type));
  if (converts)
    gimple_call_set_lhs(direct, make_ssa_name(TREE_TYPE(type)));
  else if (destination)
    gimple_call_set_lhs(direct, result_ ? duplicate_ssa_name(destination, direct)
                                        : unshare_expr(destination));
  add_statement(direct);
  copy_exceptional_edges(direct);
  const profile_probability returns = find_edge(slow_, join_)->probability;
  if (converts) {
    position_ = gsi_start_bb(create_successor(EDGE_FALLTHRU, returns));
    yield_value(gimple_call_lhs(direct));
  } else {
    create_exit_edge(join_, EDGE_FALLTHRU, returns, gimple_call_lhs(direct));
  }
  gimple_purge_dead_eh_edges(gimple_bb(direct));
  gimple_purge_dead_abnormal_call_edges(gimple_bb(direct));
  return direct;
}

// A negative region has no edge: it is the one that must not throw. GCC's own promotion forgets
// it, and so lets an exception escape from a noexcept function.
void fast_path::copy_exceptional_edges(gcall *direct) {
  if (const int region = lookup_stmt_eh_lp(fallback_); region && stmt_could_throw_p(cfun, direct))
    add_stmt_to_eh_lp(direct, region);
  for (const edge original : slow_->succs)
    if (original->flags & (EDGE_EH | EDGE_ABNORMAL))
      copy_edge(original, original->flags)->probability = original->probability;
}

}  // namespace callheat
