// Calls hot library functions through the GOT, without the jump in the PLT.
#include "compat/versions.h"

#include "gimple/emit/declare.h"
#include "gimple/inspect/walk.h"
#include "gimple/library/external-calls.h"

namespace callheat {
namespace {

// The loader then binds the symbol at start-up and not on first use, so this is only for the
// compiler's own built-ins and operators, which always exist.
bool is_always_defined(tree callee) {
  return (fndecl_built_in_p(callee, BUILT_IN_NORMAL) && !is_inexpensive_builtin(callee)) ||
         DECL_IS_OPERATOR_NEW_P(callee) || DECL_IS_OPERATOR_DELETE_P(callee);
}

}  // namespace

proposals propose_skip_plt(const before_switch_lowering &context) {
  if (uses_retpolines(current_function_decl))
    co_return;
  for (gcall *call : collect_external_calls(context.opts))
    if (const tree callee = gimple_call_fndecl(call);
        is_always_defined(callee) && !DECL_WEAK(callee) && !has_attribute(callee, "noplt"))
      co_yield make_change(proposal_site::create_at(call),
                           {action::expand, "calls to " + get_display_name(callee),
                            "through the GOT", get_count(gimple_bb(call))},
                           [&] { add_attribute(callee, "noplt"); });
}

}  // namespace callheat
