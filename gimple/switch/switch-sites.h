// The switches of the current function that peeling and dispatch duplication work on.
#pragma once

#include "gimple/driver/context.h"

namespace callheat {

// The executed switches that can become tables, hottest first; none if the option `mode` says so.
std::vector<gswitch *> collect_switches(const options &);
std::expected<void, refusal> check_switch_frequency(gswitch *, const transform_context &);
proposal_site create_switch_site(gswitch *);

}  // namespace callheat
