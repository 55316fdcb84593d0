// The exported functions that a shared library calls through its PLT although it defines them.
#pragma once

#include "gimple/emit/declare.h"

namespace callheat {

// Whether a call to this name may reach another module's definition, and a comparison of the name's
// address with the body's shows that it does not.
inline bool is_bindable_export(cgraph_node *name) {
  availability available = AVAIL_UNSET;
  cgraph_node *body = name->ultimate_alias_target(&available);
  const auto is_plain_definition = [](cgraph_node *node) {
    return node->definition && !DECL_WEAK(node->decl) && !DECL_EXTERNAL(node->decl) &&
           !node->get_comdat_group() && !node->ifunc_resolver && !node->weakref &&
           !DECL_FUNCTION_VERSIONED(node->decl) && !has_attribute(node->decl, "noipa") &&
           !has_attribute(node->decl, "naked");
  };
  return available == AVAIL_INTERPOSABLE && is_plain_definition(name) &&
         is_plain_definition(body) && body->has_gimple_body_p();
}

}  // namespace callheat
