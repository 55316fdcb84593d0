// Reads a sampled profile for a subcommand.
#pragma once

#include "core/samples/sample-profile.h"

#include <cstdint>
#include <vector>

namespace callheat {

// Whether a subcommand's argument is a sampled profile, and not a directory or a packed profile.
bool is_sampled_profile(const fs::path &path);

// Reads a file or a pipe in any format. `binaries` are the executables and libraries of a
// recording by perf. Warns of forms that GCC cannot match. Throws if nothing is usable.
sample_profile load_samples(const fs::path &path, const std::vector<fs::path> &binaries);

// Writes the weighted sum of `inputs` to `output` as .afdo. `weights` has an element per input.
void merge_sampled_profiles(const std::vector<fs::path> &inputs,
                            const std::vector<std::uint64_t> &weights,
                            const std::vector<fs::path> &binaries, const fs::path &output);

}  // namespace callheat
