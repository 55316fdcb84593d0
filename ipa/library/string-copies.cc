// Turns the members of std::string that `extern template` leaves to libstdc++ into hidden COMDAT
// functions with names of their own. Training then counts them, and the optimized build can inline
// them and give their library calls fast paths. No module exports them. Their bodies exist because
// they are inline, as all are from C++20, or because of plugin/string-members.cc.
#include "gimple/driver/context.h"
#include "gimple/emit/declare.h"
#include "gimple/inspect/traits.h"
#include "gimple/inspect/walk.h"

namespace callheat {
namespace {

bool is_external_string_member(cgraph_node *node) {
  const std::string name = get_assembler_name(node->decl);
  const std::string type = "St7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE";
  return DECL_EXTERNAL(node->decl) && has_body(node) &&
         (name.starts_with("_ZN" + type) || name.starts_with("_ZNK" + type)) &&
         !node->address_taken && !node->has_aliases_p() && !node->same_comdat_group &&
         !DECL_DISREGARD_INLINE_LIMITS(node->decl);
}

void make_private_copy(cgraph_node *node, bool is_training) {
  const tree decl = node->decl;
  DECL_EXTERNAL(decl) = 0;
  TREE_STATIC(decl) = 1;
  make_comdat(node, get_assembler_name(decl) + ".callheat");
  node->forced_by_abi = false;
  add_trait(decl, trait::changed);
  if (!is_training)
    DECL_ATTRIBUTES(decl) = remove_attribute("noipa", copy_list(DECL_ATTRIBUTES(decl)));
}

}  // namespace

proposals propose_string_templates(const before_profile &context) {
  cgraph_node *node;
  FOR_EACH_DEFINED_FUNCTION (node)
    if (is_external_string_member(node))
      co_yield make_adjustment(NULL_TREE,
                               [&] { make_private_copy(node, !context.opts.train.empty()); });
}

}  // namespace callheat
