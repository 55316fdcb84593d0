// Transfers the counts of a trained function to an edited body of it. The two sequences of anchors
// are aligned as a diff aligns lines. A matched anchor keeps its counts, and flow conservation
// gives those of the new code.
#pragma once

#include "core/profile/flow-graph.h"

namespace callheat {

struct stale_match {
  flow_counts counts;                               // Of the edited graph, all present.
  std::map<std::uint32_t, std::uint32_t> ordinals;  // From a site's ordinal to its trained one.
};

// Nothing if `trained` has no flow graph, or if fewer than half of the anchors match.
std::optional<stale_match> match_stale_function(const function_profile &trained,
                                                const flow_graph &edited);

}  // namespace callheat
