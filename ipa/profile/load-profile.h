// Matches the unit's functions with the prepared profile, and hands their counters to GCC.
#pragma once

#include "core/report/decision.h"

#include "gimple/sites/trained-sites.h"

#include "ipa/profile/unit.h"

namespace callheat {

// Just before GCC's profile pass. A function that has changed gets no counters.
void load_unit_profile(unit &, const trained_sites &, decision_log &);

// Just after that pass: infers the counts of changed functions, reports how much of the profile
// applies, and scales down the counts that GCC's later sums would overflow on. Scaling the counters
// instead would lose the small counts that GCC derives as differences of large ones.
void bound_counts(const unit &, const trained_sites &, const decision_log &);

}  // namespace callheat
