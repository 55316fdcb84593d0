// Plans the clones of the whole program, so that every unit can make its own part without LTO.
#pragma once

#include "core/plan/clone-rules.h"

namespace callheat {

// Fills in each function's `versions` and `declined`. Versions that make the same choices are one.
void plan_clones(program_profile &, const context_graph &, std::vector<clone_rule>,
                 const options &);

// Plans the heap rules and the caller rules that the options enable.
result<> plan_all_clones(program_profile &, const options &);

}  // namespace callheat
