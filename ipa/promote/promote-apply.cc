#include "core/plan/promotion-plan.h"

#include "ipa/promote/promote-apply.h"

#include "gimple/emit/declare.h"
#include "gimple/emit/fast-path.h"
#include "gimple/emit/local-alias.h"
#include "gimple/inspect/signatures.h"
#include "gimple/inspect/trust.h"
#include "gimple/inspect/walk.h"
#include "gimple/sites/sites.h"

namespace callheat {
namespace {

constexpr unsigned max_table_entries = 4096;

tree build_direct_type(const promotion &item, const gcall *call) {
  return item.match == signature_compatibility::converted ? build_converted_type(call, item.type)
                                                          : gimple_call_fntype(call);
}

// For `table[index] (...)` with a constant table: the one index at which it holds the function.
std::optional<std::pair<tree, tree>> find_table_index(const gcall *call, tree function) {
  const tree pointer = get_called_pointer(call);
  if (TREE_CODE(pointer) != SSA_NAME || !gimple_assign_load_p(SSA_NAME_DEF_STMT(pointer)))
    return std::nullopt;
  const tree entry = unshare_expr(gimple_assign_rhs1(SSA_NAME_DEF_STMT(pointer)));
  tree element = entry;
  while (TREE_CODE(element) == COMPONENT_REF)
    element = TREE_OPERAND(element, 0);
  if (TREE_CODE(element) != ARRAY_REF || TREE_THIS_VOLATILE(entry))
    return std::nullopt;
  const tree index = TREE_OPERAND(element, 1);
  const tree last = array_ref_up_bound(element);
  if (TREE_CODE(index) != SSA_NAME || SSA_NAME_OCCURS_IN_ABNORMAL_PHI(index) || !last ||
      !tree_fits_uhwi_p(last) || tree_to_uhwi(last) >= max_table_entries ||
      !VAR_P(TREE_OPERAND(element, 0)) || !symtab_node::get(TREE_OPERAND(element, 0)) ||
      !is_trusted_definition(symtab_node::get(TREE_OPERAND(element, 0))) ||
      !int_fits_type_p(last, TREE_TYPE(index)))
    return std::nullopt;
  std::vector<tree> matches;
  for (unsigned position = 0; position <= tree_to_uhwi(last); position++) {
    TREE_OPERAND(element, 1) = build_int_cst(TREE_TYPE(index), position);
    tree value = fold_const_aggregate_ref(entry);
    if (!value)
      return std::nullopt;
    STRIP_NOPS(value);
    if (TREE_CODE(value) == ADDR_EXPR && is_address_of(TREE_OPERAND(value, 0), function))
      matches.push_back(TREE_OPERAND(element, 1));
  }
  return matches.size() == 1 ? std::optional(std::pair(index, matches.front())) : std::nullopt;
}

// The profile only says what the slot held in training, so it has to be checked again: here if the
// vtable is in this unit and trusted; by a second test, which LTO folds away in an executable; or
// else once at start-up.
void require_vtable(fast_path &path, const vtable_access &access, const address_point &point,
                    tree function, profile_probability taken, startup_checks &startup) {
  const tree vptr = path.emit_conversion(ptr_type_node, access.vptr);
  const bool is_known = point.is_known_to_hold(access.slot_offset, function);
  if (!is_known && (!flag_generate_lto || flag_shlib)) {
    const tree checked = startup.get_checked_point(point, access.slot_offset, function);
    return path.require_condition(
        EQ_EXPR, vptr, path.emit_conversion(ptr_type_node, path.read_word(checked)), taken);
  }
  const tree expected = point.emit_value(path);
  path.require_condition(EQ_EXPR, vptr, expected, taken);
  if (!is_known) {
    const tree slot = point.load_slot(path, access.slot_offset);
    path.require_condition(EQ_EXPR, slot, path.emit_address(function),
                           profile_probability::always());
  }
}

// The tables are constant, so the load may move past anything.
void sink_load_to_fallback(gcall *call) {
  const tree pointer = get_called_pointer(call);
  gimple *load = SSA_NAME_DEF_STMT(pointer);
  ssa_op_iter next;
  tree operand;
  FOR_EACH_SSA_TREE_OPERAND(operand, load, next, SSA_OP_USE) {
    if (SSA_NAME_OCCURS_IN_ABNORMAL_PHI(operand))
      return;
  }
  if (!has_single_use(pointer) || stmt_could_throw_p(cfun, load) || gimple_has_volatile_ops(load))
    return;
  reset_debug_uses(load);
  gimple_stmt_iterator from = gsi_for_stmt(load);
  gimple_stmt_iterator to = gsi_for_stmt(call);
  gsi_move_before(&from, &to);
}

}  // namespace

tree startup_checks::get_checked_point(const address_point &point, std::uint64_t slot_offset,
                                       tree function) {
  const auto [known, added] = words_.try_emplace({point, slot_offset, function});
  if (!added)
    return build_word_reference(known->second, 0);
  known->second = define_private_words(1);
  const tree slot = build2(MEM_REF, ptr_type_node, point.build_expression(),
                           build_int_cstu(build_pointer_type(char_type_node), slot_offset));
  TREE_THIS_VOLATILE(slot) = 1;  // Keeps the load behind the test that the slot exists.
  const tree holds = build2(TRUTH_ANDIF_EXPR, boolean_type_node, point.build_slot_test(slot_offset),
                            build2(EQ_EXPR, boolean_type_node, slot,
                                   fold_convert(ptr_type_node, build_fold_addr_expr(function))));
  const tree store = build2(MODIFY_EXPR, uint64_type_node, build_word_reference(known->second, 0),
                            fold_convert(uint64_type_node, point.build_expression()));
  append_to_statement_list_force(build3(COND_EXPR, void_type_node, holds, store, NULL_TREE),
                                 &statements_);
  return build_word_reference(known->second, 0);
}

void startup_checks::emit_constructor() const {
  if (statements_)
    cgraph_build_static_cdtor('I', statements_, DEFAULT_INIT_PRIORITY);
}

tree declare_guarded_function(const promotion &item, const gcall *call) {
  cgraph_node *node = item.plan.node;
  if (!node)
    return declare_weak_reference(item.plan.name, build_direct_type(item, call),
                                  item.plan.visibility);
  // In a shared library the name may come to mean another function, but the body's own address
  // cannot; and only the body can be inlined.
  if (node->get_availability() == AVAIL_INTERPOSABLE && get_linkage(node) == linkage::global)
    if (const symtab_node *body = get_local_alias(node))
      return body->decl;
  return node->decl;
}

void choose_guard_operand(promotion &item, const gcall *call, const options &opts) {
  const target_count &target = *item.target;
  if (find_vtable_access(call)) {
    if (opts.vtable_guards && !target.imported && !target.vtables.empty() &&
        is_dominant_vtable(target.vtables.front().count, target.count) &&
        address_point::is_available(target.vtables.front().point))
      item.operand = guard_operand::vtable;
    return;
  }
  const symtab_node *function = item.plan.node ? item.plan.node : find_symbol(item.plan.name);
  if (!opts.index_guards || !function || TREE_CODE(function->decl) != FUNCTION_DECL ||
      (item.plan.node && !is_trusted_definition(item.plan.node)))
    return;
  if (const auto index = find_table_index(call, function->decl)) {
    item.operand = guard_operand::index;
    std::tie(item.index, item.index_value) = *index;
  }
}

void apply_promotion(gcall *call, const promotion &item, profile_probability taken,
                     bool &loads_pointer, startup_checks &startup) {
  const tree type = build_direct_type(item, call);
  const tree function = declare_guarded_function(item, call);
  const std::optional<vtable_access> access = find_vtable_access(call);
  fast_path path(call);
  if (item.operand == guard_operand::vtable) {
    require_vtable(path, *access, address_point::declare_point(item.target->vtables.front().point),
                   function, taken, startup);
  } else if (item.operand == guard_operand::index) {
    path.require_condition(EQ_EXPR, item.index, item.index_value, taken);
  } else {
    const tree pointer = path.emit_conversion(ptr_type_node, get_called_pointer(call));
    path.require_condition(EQ_EXPR, pointer, path.emit_address(function), taken);
    loads_pointer = true;
  }

  tree callee = function;
  if (item.match == signature_compatibility::reinterpreted) {
    callee = define_opaque_alias(item.plan.node, type);
  } else if (item.plan.local_clone) {
    callee = item.plan.local_clone->decl;
  } else if (!item.plan.clone.empty()) {
    callee = declare_weak_reference(item.plan.clone, type, VISIBILITY_HIDDEN);
    if (item.plan.visibility == VISIBILITY_DEFAULT)  // Else the guard has tested for its origin.
      path.require_linked(callee);
  }
  std::vector<tree> arguments = list_arguments(call);
  if (item.match == signature_compatibility::converted) {
    if (!item.type.variadic)
      arguments.resize(item.type.parameters.size());
    tree parameter = TYPE_ARG_TYPES(type);
    for (std::size_t at = 0; at < item.type.parameters.size();
         at++, parameter = TREE_CHAIN(parameter))
      arguments[at] = path.emit_conversion(TREE_VALUE(parameter), arguments[at]);
  }
  path.yield_call(callee, type, arguments);
  if (!loads_pointer)
    sink_load_to_fallback(call);
}

}  // namespace callheat
