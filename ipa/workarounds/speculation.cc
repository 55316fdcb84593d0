#include "ipa/workarounds/speculation.h"

#include "gimple/inspect/traits.h"

namespace callheat {
namespace {

// The innermost exception region of a call: positive for a handler, negative if it must not
// throw, and 0 if it takes the region of the call that its function is inlined at.
int find_exception_region(cgraph_edge *call) {
  call->caller->get_untransformed_body();
  function *body = DECL_STRUCT_FUNCTION(call->caller->decl);
  const int region = body && call->call_stmt ? lookup_stmt_eh_lp_fn(body, call->call_stmt) : 0;
  return region || !call->caller->inlined_to ? region
                                             : find_exception_region(call->caller->callers);
}

// Whether the function already has a guard of ours for a target that GCC speculates on.
bool repeats_guard(cgraph_edge *indirect, const std::set<tree> &direct_callees) {
  for (cgraph_edge *call = indirect->first_speculative_call_target(); call;
       call = call->next_speculative_call_target())
    if (direct_callees.contains(call->callee->ultimate_alias_target()->decl))
      return true;
  return false;
}

}  // namespace

void remove_gcc_speculation(cgraph_node *node, bool has_plain_profile) {
  const bool has_guards = has_trait(node->decl, trait::promoted);
  std::set<tree> direct_callees;
  for (cgraph_edge *call = node->callees; has_guards && call; call = call->next_callee)
    if (!call->speculative)
      direct_callees.insert(call->callee->ultimate_alias_target()->decl);

  std::vector<cgraph_edge *> unwanted;
  for (cgraph_edge *call = node->indirect_calls; call; call = call->next_callee)
    // GCC's guard loses a region that must not throw, so an exception escapes a noexcept function.
    if (call->speculative &&
        (find_exception_region(call) < 0 ||
         (has_guards && (!has_plain_profile || repeats_guard(call, direct_callees)))))
      unwanted.push_back(call);
  for (cgraph_edge *call : unwanted)
    while (call->speculative)
      call = cgraph_edge::resolve_speculation(call->first_speculative_call_target(), nullptr);
  for (const cgraph_edge *call = node->callees; call; call = call->next_callee)
    if (!call->inline_failed)
      remove_gcc_speculation(call->callee, has_plain_profile);
}

}  // namespace callheat
