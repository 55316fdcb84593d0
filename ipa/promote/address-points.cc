#include "ipa/promote/address-points.h"

#include "core/profile/symbol-names.h"
#include "gimple/emit/declare.h"
#include "gimple/inspect/trust.h"
#include "gimple/inspect/walk.h"
#include "ipa/profile/unit.h"

namespace callheat {
namespace {

bool is_own_vtable(symtab_node *node) {
  return node && VAR_P(node->decl) && DECL_VIRTUAL_P(node->decl) && !node->alias &&
         get_linkage(node) != linkage::foreign && !node->comdat_local_p();
}

tree build_address_expression(tree decl, HOST_WIDE_INT offset = 0) {
  return fold_build_pointer_plus_hwi(fold_convert(ptr_type_node, build_fold_addr_expr(decl)),
                                     offset);
}

constexpr unsigned exported_pointer_count = 3;

symtab_node *find_own_vtable(const symbol &point) {
  symtab_node *own = find_symbol(point.name);
  return is_own_vtable(own) && compute_address_point_id(compute_decl_name_id(own->decl),
                                                        point.offset) == point.key
             ? own
             : nullptr;
}

// LTO gives a partition the initializers of the constants that it uses, except those of vtables.
// Returns an ordinary constant with the vtable's functions, or the vtable if that may be replaced.
tree define_foldable_copy(varpool_node *vtable) {
  const tree initializer = DECL_INITIAL(vtable->decl);
  if (!flag_generate_lto || !is_trusted_definition(vtable) || !initializer ||
      TREE_CODE(initializer) != CONSTRUCTOR ||
      std::cmp_not_equal(CONSTRUCTOR_NELTS(initializer) * POINTER_SIZE_UNITS,
                         int_size_in_bytes(TREE_TYPE(vtable->decl))))
    return vtable->decl;
  ipa_ref *reference = nullptr;
  for (unsigned index = 0; vtable->iterate_reference(index, reference); index++)
    if (reference->referred->comdat_local_p())
      return vtable->decl;
  std::vector<tree> slots;
  for (unsigned index = 0; index < CONSTRUCTOR_NELTS(initializer); index++) {
    const tree slot = CONSTRUCTOR_ELT(initializer, index)->value;
    const tree address = tree_strip_nop_conversions(slot);
    // LTO exports type information that anything but a vtable refers to.
    const bool is_function =
        TREE_CODE(address) == ADDR_EXPR && TREE_CODE(TREE_OPERAND(address, 0)) == FUNCTION_DECL;
    slots.push_back(is_function ? unshare_expr(slot) : null_pointer_node);
  }
  return define_private_pointers(slots);
}

}  // namespace

bool address_point::is_available(const symbol &point) {
  if (!point.name.starts_with("_ZTV") || !is_symbol_name(point.name))
    return false;
  symtab_node *own = find_own_vtable(point);
  return own ? can_add_reference(own) : !may_link_discard_code();
}

address_point address_point::declare_point(const symbol &point) {
  if (const symtab_node *own = find_own_vtable(point))
    return {own->decl, point.offset};
  return {declare_weak_reference(make_address_point_name(point.name, point.key),
                                 build_pointer_array_type(exported_pointer_count),
                                 VISIBILITY_HIDDEN),
          0};
}

tree address_point::load_slot(emitter &code, std::uint64_t slot_offset) const {
  const tree table = is_vtable() ? code.emit_address(variable_, offset_)
                                 : code.emit_assignment(build_exported_reference(2));
  return code.emit_load(ptr_type_node, table, slot_offset);
}

tree address_point::emit_value(emitter &code) const {
  return is_vtable() ? code.emit_address(variable_, offset_) : code.load_weak_pointer(variable_);
}

tree address_point::build_exported_reference(unsigned index) const {
  return build4(ARRAY_REF, ptr_type_node, variable_, size_int(index), NULL_TREE, NULL_TREE);
}

tree address_point::build_slot_test(std::uint64_t slot_offset) const {
  if (is_vtable())
    return constant_boolean_node(static_cast<HOST_WIDE_INT>(offset_ + slot_offset) <
                                     int_size_in_bytes(TREE_TYPE(variable_)),
                                 boolean_type_node);
  const auto as_word = [](tree pointer) { return fold_convert(uint64_type_node, pointer); };
  const tree remaining_bytes =
      build2(MINUS_EXPR, uint64_type_node, as_word(build_exported_reference(1)),
             as_word(build_exported_reference(0)));
  return build2(
      TRUTH_ANDIF_EXPR, boolean_type_node,
      build2(NE_EXPR, boolean_type_node, build_address_expression(variable_),
             build_address_expression(declare_missing_symbol())),
      build2(GT_EXPR, boolean_type_node, remaining_bytes, build_word_constant(slot_offset)));
}

tree address_point::build_expression() const {
  return is_vtable() ? build_address_expression(variable_, offset_) : build_exported_reference(0);
}

bool address_point::is_known_to_hold(std::uint64_t slot_offset, tree function) const {
  if (!is_vtable() || offset_ % POINTER_SIZE_UNITS ||
      !is_trusted_definition(symtab_node::get(variable_)))
    return false;
  bool can_refer = false;
  const auto slot = static_cast<HOST_WIDE_INT>(slot_offset / POINTER_SIZE_UNITS);
  return is_address_of(gimple_get_virt_method_for_vtable(slot, variable_, offset_, &can_refer),
                       function);
}

void export_address_points(const prepared_profile &profile) {
  std::vector<tree> vtables;
  varpool_node *variable;
  FOR_EACH_DEFINED_VARIABLE (variable)
    if (is_own_vtable(variable))
      vtables.push_back(variable->decl);
  for (const tree vtable : vtables)
    for (HOST_WIDE_INT offset = 0, end = int_size_in_bytes(TREE_TYPE(vtable)); offset <= end;
         offset += POINTER_SIZE_UNITS)
      if (const id point = compute_address_point_id(compute_decl_name_id(vtable), offset);
          profile.is_target(point))
        export_pointers(
            make_address_point_name(get_assembler_name(vtable), point),
            {build_address_expression(vtable, offset), build_address_expression(vtable, end),
             build_address_expression(define_foldable_copy(varpool_node::get(vtable)), offset)});
}

bool is_address_of(tree held, tree function) {
  if (!held || TREE_CODE(held) != FUNCTION_DECL)
    return false;
  symtab_node *node = cgraph_node::get(held);
  return node && node->equal_address_to(cgraph_node::get(function)) == 1;
}

}  // namespace callheat
