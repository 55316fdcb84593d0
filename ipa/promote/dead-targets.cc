#include "ipa/promote/dead-targets.h"

#include "gimple/driver/context.h"
#include "gimple/emit/declare.h"
#include "gimple/inspect/traits.h"
#include "gimple/inspect/walk.h"

namespace callheat {
namespace {

bool is_root(symtab_node *node) {
  if (!node->definition || node->externally_visible)
    return true;
  auto *function = dyn_cast<cgraph_node *>(node);
  return function ? !function->can_remove_if_no_direct_calls_and_refs_p()
                  : !static_cast<varpool_node *>(node)->can_remove_if_no_refs_p();
}

struct reachability {
  std::unordered_set<symtab_node *> used;  // By anything but guards.
  std::vector<symtab_node *> guarded;      // By the guards of used functions; may repeat.
};

reachability compute_reachability() {
  reachability result;
  std::vector<symtab_node *> pending;
  const auto reach_symbol = [&](symtab_node *node) {
    if (node && result.used.insert(node).second)
      pending.push_back(node);
  };
  symtab_node *node;
  FOR_EACH_SYMBOL(node)
  if (is_root(node))
    reach_symbol(node);
  while (!pending.empty()) {
    node = pending.back();
    pending.pop_back();
    reach_symbol(node->same_comdat_group);
    std::set<tree> guard_names;
    for (tree item = get_trait_list(node->decl, trait::guard_symbols); item;
         item = TREE_CHAIN(item))
      guard_names.insert(TREE_VALUE(item));
    for (symtab_node *used : list_used_symbols(node))
      if (guard_names.contains(DECL_ASSEMBLER_NAME(used->decl)))
        result.guarded.push_back(used);
      else
        reach_symbol(used);
  }
  return result;
}

// The function behind an alias, or the vtable behind an exported address point.
symtab_node *find_guarded_definition(symtab_node *node) {
  ipa_ref *first = nullptr;
  if (VAR_P(node->decl) && !DECL_VIRTUAL_P(node->decl) && node->iterate_reference(0, first))
    node = first->referred;
  return node->ultimate_alias_target();
}

void undefine_symbol(symtab_node *node) {
  for (ipa_ref *alias = nullptr; node->iterate_direct_aliases(0, alias);)
    undefine_symbol(alias->referring);
  if (auto *function = dyn_cast<cgraph_node *>(node))
    function->release_body();
  else
    static_cast<varpool_node *>(node)->remove_initializer();
  node->reset();
  const tree decl = node->decl;
  symtab->change_decl_assembler_name(decl, clone_function_name_numbered(decl, "callheat.unused"));
  DECL_INITIAL(decl) = DECL_ATTRIBUTES(decl) = NULL_TREE;
  TREE_STATIC(decl) = DECL_COMDAT(decl) = DECL_VIRTUAL_P(decl) = 0;
  TREE_PUBLIC(decl) = DECL_EXTERNAL(decl) = DECL_WEAK(decl) = DECL_VISIBILITY_SPECIFIED(decl) = 1;
  DECL_VISIBILITY(decl) = VISIBILITY_HIDDEN;
  add_attribute(decl, "weak");
  node->set_comdat_group(NULL_TREE);
  node->set_section(nullptr);
  node->resolution = LDPR_UNDEF;
  node->body_removed = true;
  if (auto *function = dyn_cast<cgraph_node *>(node))
    function->local = function->thunk = false;
}

}  // namespace

void guard_symbols::record_new_symbols(cgraph_node *function) const {
  if (!flag_generate_lto || symbols_.empty())
    return;
  std::set<const symtab_node *> known(std::from_range, list_used_symbols(function));
  tree names = NULL_TREE;
  for (const tree decl : symbols_)
    if (known.insert(symtab_node::get(decl)).second)
      names = tree_cons(NULL_TREE, DECL_ASSEMBLER_NAME(decl), names);
  set_trait_list(function->decl, trait::guard_symbols, names);
}

proposals propose_dead_targets(const after_symbol_resolution &) {
  if (!profile_info)
    co_return;
  const reachability symbols = compute_reachability();
  std::vector<symtab_node *> dead;
  for (symtab_node *node : symbols.guarded)
    if (!symbols.used.contains(node) && !symbols.used.contains(find_guarded_definition(node)))
      dead.push_back(node);
  if (!dead.empty())
    co_yield make_adjustment(NULL_TREE, [&] {
      for (symtab_node *node : dead)
        if (node->definition)
          undefine_symbol(node);
      symtab->remove_unreachable_nodes(nullptr);
    });
}

}  // namespace callheat
