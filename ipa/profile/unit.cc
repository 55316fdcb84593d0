#include "core/profile/symbol-names.h"

#include "ipa/profile/unit.h"

#include "gimple/emit/declare.h"
#include "gimple/gcov/gcov-input.h"
#include "gimple/gcov/gcov-tail-calls.h"
#include "gimple/inspect/copy-legality.h"
#include "gimple/inspect/signatures.h"
#include "gimple/inspect/walk.h"
#include "gimple/sites/annotations.h"
#include "gimple/sites/sites.h"

namespace callheat {
namespace {

class site_collector {
public:
  explicit site_collector(std::vector<std::string> &files) : files_(files) {}

  void collect(function_info &function) {
    std::tie(function.file, function.line) =
        index_location(DECL_SOURCE_LOCATION(current_function_decl));
    for (const auto &[statement, kind] : collect_sites()) {
      attach_annotation(statement,
                        {function.self.key, static_cast<std::uint32_t>(function.sites.size())});
      const auto [file, line] = gimple_has_location(statement)
                                    ? index_location(gimple_location(statement))
                                    : std::pair(function.file, function.line);
      function.sites.push_back(
          {kind,
           kind == site_kind::direct_call ? compute_decl_name_id(gimple_call_fndecl(statement)) : 0,
           file, line});
    }
  }

private:
  // The index of the location's file, and its line.
  std::pair<std::uint32_t, std::uint32_t> index_location(location_t location) {
    const expanded_location expanded = expand_location(location);
    const auto [slot, is_new] =
        indices_.try_emplace(expanded.file ? expanded.file : "", files_.size());
    if (is_new)
      files_.push_back(slot->first);
    return {slot->second, expanded.line};
  }

  std::vector<std::string> &files_;
  std::map<std::string, std::uint32_t> indices_;
};

}  // namespace

id compute_decl_name_id(tree decl) {
  return compute_name_id(get_assembler_name(decl),
                         TREE_PUBLIC(decl) ? "" : lbasename(main_input_filename));
}

linkage get_linkage(symtab_node *node) {
  if (!node->definition || DECL_EXTERNAL(node->decl))
    return linkage::foreign;
  if (DECL_WEAK(node->decl) || DECL_COMDAT(node->decl) || node->get_comdat_group())
    return TREE_PUBLIC(node->decl) || node->get_comdat_group() ? linkage::shared : linkage::local;
  return TREE_PUBLIC(node->decl) ? linkage::global : linkage::local;
}

std::vector<cgraph_node *> list_aliases(cgraph_node *node) {
  std::vector<cgraph_node *> aliases;
  ipa_ref *reference = nullptr;
  for (unsigned index = 0; node->iterate_direct_aliases(index, reference); index++) {
    auto *alias = static_cast<cgraph_node *>(reference->referring);
    if (alias->ifunc_resolver)  // Names what the function returns, not the function.
      continue;
    aliases.push_back(alias);
    for (cgraph_node *further : list_aliases(alias))
      aliases.push_back(further);
  }
  return aliases;
}

unit unit::collect(bool mark_sites) {
  unit found;
  site_collector sites(found.files);
  cgraph_node *node;
  FOR_EACH_DEFINED_FUNCTION (node) {
    if ((!has_body(node) && !node->thunk) || DECL_SOURCE_LOCATION(node->decl) == BUILTINS_LOCATION)
      continue;
    function_info info;
    info.names.push_back(compute_decl_name_id(node->decl));
    for (const cgraph_node *alias : list_aliases(node))
      info.names.push_back(compute_decl_name_id(alias->decl));
    function *body = node->thunk ? nullptr : DECL_STRUCT_FUNCTION(node->decl);
    info.self = {compute_function_id(info.names.front(), body ? hash_body(body) : 0),
                 get_assembler_name(node->decl), get_linkage(node),
                 compute_function_signature(node->decl)};
    info.cloneable = is_cloneable(node);
    if (body) {
      const function_scope scope(node);
      info.self.size = estimate_size(body);
      if (mark_sites) {
        sites.collect(info);
        mark_forced_tail_calls();
      }
    }
    found.functions.push_back({node, std::move(info)});
  }
  return found;
}

void exempt_function(cgraph_node *node) {
  add_attribute(node->decl, "no_profile_instrument_function");
}

bool is_exempt(const cgraph_node *node) {
  return has_attribute(node->decl, "no_profile_instrument_function");
}

void exempt_resolvers() {
  const source_filter filter;
  std::vector<cgraph_node *> pending;
  cgraph_node *node;
  FOR_EACH_FUNCTION (node)
    if (node->ifunc_resolver && node->analyzed)
      pending.push_back(node->get_alias_target());
    else if (node->definition &&
             (has_attribute(node->decl, "naked") || filter.excludes_function(node->decl)))
      exempt_function(node);
  std::set<cgraph_node *> seen;
  while (!pending.empty()) {
    node = pending.back()->ultimate_alias_target();
    pending.pop_back();
    if (!node->definition || !seen.insert(node).second)
      continue;
    exempt_function(node);
    for (const cgraph_edge *call = node->callees; call; call = call->next_callee)
      pending.push_back(call->callee);
  }
}

}  // namespace callheat
