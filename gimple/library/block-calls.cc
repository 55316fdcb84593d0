// Keeps hot copies of more than a few words as calls. From a profiled length, GCC would make them
// `rep` instructions or SSE loops, which are slower than the library's code for the processor. Runs
// last, as it hides from GCC what the calls do.
#include "compat/versions.h"

#include "gimple/emit/declare.h"
#include "gimple/inspect/walk.h"
#include "gimple/library/external-calls.h"

namespace callheat {
namespace {

constexpr std::uint64_t max_bytes_by_pieces = 128;

bool may_be_expanded_inline(const gcall *call) {
  if (std::ranges::none_of(
          std::array{BUILT_IN_MEMCPY, BUILT_IN_MEMMOVE, BUILT_IN_MEMSET},
          [&](built_in_function code) { return gimple_call_builtin_p(call, code); }))
    return false;
  const tree length = gimple_call_arg(call, 2);
  return !tree_fits_uhwi_p(length) || tree_to_uhwi(length) > max_bytes_by_pieces;
}

}  // namespace

proposals propose_keep_block_calls(const before_tail_calls &context) {
  if (!has_default_string_strategy())
    co_return;
  for (gcall *call : collect_external_calls(context.opts))
    if (const tree callee = gimple_call_fndecl(call); may_be_expanded_inline(call))
      co_yield make_change(proposal_site::create_at(call),
                           {action::keep_call, "call to " + get_assembler_name(callee), "as a call",
                            get_count(gimple_bb(call))},
                           [&] {
                             gimple_call_set_fndecl(call, declare_non_builtin(callee));
                             update_stmt(call);
                           });
}

}  // namespace callheat
