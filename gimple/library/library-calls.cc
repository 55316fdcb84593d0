// Puts the fast path of its family before each hot call to a function of the C library.
#include "core/support/shares.h"

#include "compat/versions.h"

#include "gimple/inspect/walk.h"
#include "gimple/library/external-calls.h"
#include "gimple/library/library-paths.h"

namespace callheat {
namespace {

#define CALLHEAT_PLANNER_ADDRESS(family) plan_##family,
constexpr std::array planners{CALLHEAT_LIBRARY_FAMILIES(CALLHEAT_PLANNER_ADDRESS)};

}  // namespace

proposals propose_library_calls(const before_switch_lowering &context) {
  if (BYTES_BIG_ENDIAN)
    co_return;
  // Splitting a block takes time for the statements after the split, so the last call comes first.
  for (gcall *call : collect_external_calls(context.opts) | std::views::reverse) {
    const std::optional<library_function> function = find_library_function(call);
    // A site has a profile only if training found the function in the shared C library.
    const site_profile *site = function ? context.sites.find_site(call) : nullptr;
    if (!site)
      continue;
    const library_call subject{call, *function, *site, context.opts};
    const std::optional<library_path> path =
        planners[std::to_underlying(get_info(*function).family)](subject);
    if (!path)
      continue;
    const std::uint64_t count = get_count(gimple_bb(call));
    const std::string name = "call to " + get_assembler_name(gimple_call_fndecl(call));
    if (!path->emit)
      co_yield make_refusal(proposal_site::create_at(call, count), action::expand, name,
                            refusal::unprofitable, count);
    else
      co_yield make_change(proposal_site::create_at(call, count),
                           {action::expand, name, path->method,
                            rescale_count(path->count, site->count, count), path->size},
                           path->emit);
  }
}

}  // namespace callheat
