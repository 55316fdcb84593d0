// A profile by name and source line, as `show` and `report` present it. docs/report.md lists the
// fields.
#pragma once

#include "core/profile/program-profile.h"
#include "core/samples/sample-profile.h"
#include "tool/report/view-rows.h"

namespace callheat {

nlohmann::json view_profile(const program_profile &, view_limits);
nlohmann::json view_samples(const sample_profile &, view_limits);

// The view's contexts as a Graphviz graph.
std::string format_context_graph(const nlohmann::json &view);

}  // namespace callheat
