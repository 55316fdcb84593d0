#include "gimple/inspect/trust.h"

#include "gimple/inspect/walk.h"

namespace callheat {
namespace {

// Larger sets of dependencies are assumed to have an undefined symbol.
constexpr std::size_t max_dependency_count = 64;

// The C and C++ runtime libraries are in every link that has the unit. libm need not be.
bool is_always_linked(const symtab_node *node) {
  const std::string name = get_assembler_name(node->decl);
  const auto has_prefix = [&](const char *prefix) { return name.starts_with(prefix); };
  if (TREE_CODE(node->decl) == FUNCTION_DECL && fndecl_built_in_p(node->decl))
    return !FLOAT_TYPE_P(TREE_TYPE(TREE_TYPE(node->decl)));
  return DECL_WEAK(node->decl) ||
         std::ranges::any_of(
             std::array{"_Zn", "_Zd", "_ZSt", "_ZNSt", "_ZNKSt", "_ZTVN10__cxxabiv1", "__cxa_"},
             has_prefix);
}

}  // namespace

bool is_trusted_definition(symtab_node *name) {
  if (!name->definition)
    return false;
  if (is_a<cgraph_node *>(name))
    return name->get_availability() > AVAIL_INTERPOSABLE &&
           (DECL_COMDAT(name->decl) || !DECL_WEAK(name->decl));
  // GCC folds loads from any constant, but a program may define its own copy of a library's.
  return !DECL_EXTERNAL(name->decl) && targetm.binds_local_p(name->decl) &&
         (DECL_COMDAT(name->decl) || !DECL_WEAK(name->decl));
}

bool may_link_discard_code() { return flag_function_sections && !flag_generate_lto; }

bool can_add_reference(symtab_node *target) {
  if (!may_link_discard_code())
    return true;
  std::set<symtab_node *> dependencies{target};
  std::vector<symtab_node *> pending{target};
  const auto add_dependency = [&](symtab_node *node) {
    if (dependencies.insert(node).second)
      pending.push_back(node);
    return dependencies.size() <= max_dependency_count;
  };
  while (!pending.empty()) {
    symtab_node *node = pending.back();
    pending.pop_back();
    if (!node->definition || DECL_EXTERNAL(node->decl)) {
      if (!is_always_linked(node))
        return false;
      continue;
    }
    if (!std::ranges::all_of(list_used_symbols(node), add_dependency))
      return false;
  }
  return true;
}

}  // namespace callheat
