// The specs of a build from a sampled profile.
#pragma once

#include "tool/specs/specs-writer.h"
#include "tool/support/installation.h"

namespace callheat {

void add_sampled_profile(specs_writer &, const fs::path &file,
                         const std::vector<fs::path> &binaries, const fs::path &builds,
                         const compiler &);

}  // namespace callheat
