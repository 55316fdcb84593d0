#include "gimple/library/external-calls.h"

#include "gimple/emit/fast-path.h"
#include "gimple/inspect/walk.h"

namespace callheat {
namespace {

bool is_in_other_module(tree callee) {
  const cgraph_node *node = cgraph_node::get(callee);
  // With LTO, a function of the program's own may just be in another partition.
  return DECL_EXTERNAL(callee) && (!node || !(node->definition || node->in_other_partition));
}

}  // namespace

std::vector<gcall *> collect_external_calls(const options &opts) {
  std::vector<gcall *> calls;
  // With non-call exceptions, a load that replaces a call would need an exception edge.
  if ((flag_sanitize & ~SANITIZE_UNDEFINED) || cfun->can_throw_non_call_exceptions)
    return calls;
  for (gimple *statement : list_statements(cfun))
    if (auto *call = dyn_cast<gcall *>(statement);
        call && gimple_call_fndecl(call) && is_hot(call, opts) &&
        is_in_other_module(gimple_call_fndecl(call)) && returns_normally(call) &&
        !gimple_call_must_tail_p(call))
      calls.push_back(call);
  return calls;
}

}  // namespace callheat
