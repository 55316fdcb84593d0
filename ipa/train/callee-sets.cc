#include "ipa/train/callee-sets.h"

#include "gimple/emit/declare.h"

namespace callheat {
namespace {

// A larger function is not cloned for its callers, so it need not count by caller.
constexpr std::uint32_t max_dispatcher_size = 200;

bool has_indirect_call(const function_info &function) {
  return std::ranges::any_of(function.sites, is_indirect_call, &site_info::kind);
}

bool may_allocate_directly(const unit_function &function) {
  for (const cgraph_edge *call = function.node->callees; call; call = call->next_callee)
    if (!call->callee->definition && !fndecl_built_in_p(call->callee->decl) &&
        !has_attribute(call->callee->decl, "leaf"))
      return true;
  return has_indirect_call(function.info) ||
         std::ranges::contains(function.info.sites, site_kind::allocation, &site_info::kind);
}

}  // namespace

callee_set callee_set::find_dispatchers(const unit &all) {
  callee_set found;
  for (const unit_function &function : all.functions)
    if (function.info.cloneable && function.info.self.size <= max_dispatcher_size &&
        has_indirect_call(function.info))
      found.nodes_.insert(function.node);
  return found;
}

callee_set callee_set::find_allocating_functions(const unit &all) {
  std::vector<cgraph_node *> pending;
  for (const unit_function &function : all.functions)
    if (may_allocate_directly(function))
      pending.push_back(function.node);
  callee_set found;
  while (!pending.empty()) {
    cgraph_node *node = pending.back();
    pending.pop_back();
    if (!found.nodes_.insert(node).second)
      continue;
    pending.append_range(list_aliases(node));
    for (const cgraph_edge *call = node->callers; call; call = call->next_caller)
      pending.push_back(call->caller);
  }
  return found;
}

bool callee_set::may_contain_callee(gimple *call) const {
  const cgraph_node *callee =
      cgraph_node::get_create(gimple_call_fndecl(call))->ultimate_alias_target();
  return callee->definition ? contains(callee) : !has_attribute(callee->decl, "leaf");
}

}  // namespace callheat
