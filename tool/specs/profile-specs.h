// The specs of a build from an instrumented profile: callheat's, or plain gcov's.
#pragma once

#include "core/options.h"
#include "tool/specs/specs-writer.h"

namespace callheat {

// Stores the prepared profile in `output_directory`. Returns the profile's id.
std::uint64_t add_instrumented_profile(specs_writer &, const fs::path &profile,
                                       const fs::path &output_directory, const options &);

}  // namespace callheat
