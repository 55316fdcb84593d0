// What the latest optimized build did, as `report` presents it. docs/report.md lists the fields.
#pragma once

#include "core/profile/program-profile.h"
#include "core/report/decision.h"

#include <nlohmann/json.hpp>

namespace callheat {

// Sets view["build"], and the field "optimized" of the view's calls and switches. `profile` is
// null for a sampled profile.
void add_build_view(nlohmann::json &view, decision_log log, const program_profile *profile);

}  // namespace callheat
