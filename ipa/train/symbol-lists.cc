#include "core/profile/symbol-names.h"

#include "ipa/train/symbol-lists.h"

#include "gimple/emit/declare.h"
#include "gimple/inspect/signatures.h"
#include "gimple/inspect/walk.h"
#include "ipa/profile/unit.h"

namespace callheat {
namespace {

constexpr unsigned header_words = sizeof(symbol_list) / sizeof(std::uint64_t);

// The address point of a vtable, if `value` is the address of one.
std::optional<symbol> find_address_point(tree value) {
  STRIP_NOPS(value);
  unsigned HOST_WIDE_INT offset = 0;
  tree vtable = NULL_TREE;
  if (TREE_CODE(value) == POINTER_PLUS_EXPR && tree_fits_uhwi_p(TREE_OPERAND(value, 1))) {
    offset = tree_to_uhwi(TREE_OPERAND(value, 1));
    value = TREE_OPERAND(value, 0);
    STRIP_NOPS(value);
  }
  poly_int64 inner = 0;
  if (TREE_CODE(value) == ADDR_EXPR)
    vtable = get_addr_base_and_unit_offset(TREE_OPERAND(value, 0), &inner);
  if (!vtable || !VAR_P(vtable) || !DECL_VIRTUAL_P(vtable) ||
      !get_assembler_name(vtable).starts_with("_ZTV"))
    return std::nullopt;
  offset += inner.to_constant();
  symbol point{compute_address_point_id(compute_decl_name_id(vtable), offset),
               get_assembler_name(vtable),
               TREE_PUBLIC(vtable) ? linkage::shared : linkage::local,
               {}};
  point.offset = offset;
  return point;
}

// The versions of a target_clones function are local to the unit that defines them.
bool is_nameable_declaration(cgraph_node *node) {
  return !node->definition && !was_discarded(node) && !node->function_version() &&
         !DECL_FUNCTION_VERSIONED(node->decl) && is_symbol_name(get_assembler_name(node->decl)) &&
         !DECL_VIRTUAL_P(node->decl) && !DECL_IS_OPERATOR_DELETE_P(node->decl) &&
         !DECL_ARTIFICIAL(node->decl);
}

// Each once, in the order of first reference.
std::vector<symtab_node *> list_referenced_symbols(symtab_node *node) {
  std::vector<symtab_node *> referenced;
  std::unordered_set<symtab_node *> seen;
  ipa_ref *reference = nullptr;
  for (unsigned index = 0; node->iterate_reference(index, reference); index++)
    if (symtab_node *target = reference->referred->ultimate_alias_target();
        seen.insert(target).second)
      referenced.push_back(target);
  return referenced;
}

// In a section of its own, so that --gc-sections drops the list with the code that uses it.
tree define_list(symtab_node *owner, std::size_t word_count) {
  const tree list = define_private_words(word_count);
  set_decl_section_name(
      list, (".data.callheat." + format_hex(compute_decl_name_id(owner->decl))).c_str());
  return list;
}

void initialize_list(tree list, const std::vector<tree> &words) {
  set_initializer(list, words);
  record_references_in_initializer(list, false);
}

}  // namespace

symbol_lists::symbol_lists(std::vector<symbol> &symbols) : symbols_(symbols) {
  std::vector<varpool_node *> variables;
  varpool_node *variable;
  FOR_EACH_DEFINED_VARIABLE (variable)
    if (DECL_INITIAL(variable->decl) && !DECL_EXTERNAL(variable->decl) &&
        !DECL_ARTIFICIAL(variable->decl))
      variables.push_back(variable);

  // Objects with constant initializers run no constructor.
  std::unordered_map<symtab_node *, item_map> items;
  std::vector<symtab_node *> listed;
  std::unordered_map<symtab_node *, std::vector<symtab_node *>> referrers;
  for (varpool_node *node : variables) {
    add_declared_functions(node, items[node]);
    add_address_points(DECL_INITIAL(node->decl), items[node]);
    for (symtab_node *target : list_referenced_symbols(node))
      referrers[target].push_back(node);
    if (!items[node].empty()) {
      listed.push_back(node);
      variable_lists_.emplace(node, null_pointer_node);
    }
  }
  for (std::size_t index = 0; index < listed.size(); index++)
    for (symtab_node *referrer : referrers[listed[index]])
      if (variable_lists_.emplace(referrer, null_pointer_node).second)
        listed.push_back(referrer);

  // Lists can refer to each other in a cycle, so all are defined before any is initialized.
  for (symtab_node *node : listed)
    variable_lists_[node] = define_list(node, build_words(node, items[node]).size());
  for (symtab_node *node : listed)
    initialize_list(variable_lists_[node], build_words(node, items[node]));
}

tree symbol_lists::define_function_list(cgraph_node *node) {
  item_map items;
  add_declared_functions(node, items);
  for (gimple *statement : list_statements(cfun))
    if (gimple_assign_single_p(statement) && gimple_vdef(statement))
      add_address_points(gimple_assign_rhs1(statement), items);
  const std::vector<tree> words = build_words(node, items);
  if (words.size() == header_words)
    return NULL_TREE;
  const tree list = define_list(node, words.size());
  initialize_list(list, words);
  return list;
}

id symbol_lists::declare_symbol(const symbol &item) {
  if (declared_.insert(item.key).second)
    symbols_.push_back(item);
  return item.key;
}

void symbol_lists::add_declared_functions(symtab_node *user, item_map &items) {
  for (symtab_node *target : list_referenced_symbols(user))
    if (auto *node = dyn_cast<cgraph_node *>(target); node && is_nameable_declaration(node)) {
      const symbol function{compute_decl_name_id(node->decl), get_assembler_name(node->decl),
                            linkage::foreign, compute_function_signature(node->decl)};
      items[declare_symbol(function) | symbol_is_declared] = build_fold_addr_expr(
          declare_weak_reference(function.name, TREE_TYPE(node->decl), VISIBILITY_DEFAULT));
    }
}

void symbol_lists::add_address_points(tree value, item_map &items) {
  if (TREE_CODE(value) == CONSTRUCTOR)
    for (unsigned index = 0; index < CONSTRUCTOR_NELTS(value); index++)
      add_address_points(CONSTRUCTOR_ELT(value, index)->value, items);
  else if (const std::optional<symbol> point = find_address_point(value))
    items[declare_symbol(*point)] = unshare_expr_without_location(value);
}

// A list that is not yet defined is a null pointer.
std::vector<tree> symbol_lists::build_words(symtab_node *owner, const item_map &items) const {
  std::vector<tree> words(header_words, build_word_constant(0));
  for (const auto &[key, address] : items)
    words.insert(words.end(), {build_word_constant(key), address});
  for (symtab_node *target : list_referenced_symbols(owner))
    if (const auto list = variable_lists_.find(target); list != variable_lists_.end())
      words.insert(words.end(),
                   {build_word_constant(0),
                    DECL_P(list->second) ? build_fold_addr_expr(list->second) : list->second});
  words[offsetof(symbol_list, item_count) / sizeof(std::uint64_t)] =
      build_word_constant((words.size() - header_words) / 2);
  return words;
}

}  // namespace callheat
