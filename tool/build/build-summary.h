// Checks that an optimized build used its profile, and words what it did.
#pragma once

#include "tool/hook/hook-directory.h"

namespace callheat {

// A sentence if the -O options of `runs` disable the transforms in every unit; otherwise empty.
std::string describe_disabled_transforms(const std::vector<compiler_run> &runs);

// Lines that each end in a newline. `runs` are the compiler runs that got the profile. Throws if it
// matched no function, or less than `min_match_percent` of its executions.
std::string summarize_build(const fs::path &profile, const fs::path &log_directory,
                            const std::vector<compiler_run> &runs, unsigned min_match_percent);

}  // namespace callheat
