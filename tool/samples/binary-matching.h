// Decides which of a recording's mapped files each binary is.
#pragma once

#include "tool/samples/perf-profile.h"

#include <optional>

namespace callheat {

// Opens the binaries at `paths`, or if there are none, each sampled file that has its own debug
// information. Throws if a binary differs from the recorded one, or if none has samples.
// `recording_time`, if known, detects a rebuilt binary that has no build id.
std::vector<sampled_binary> match_binaries(const perf_recording &, const std::string &origin,
                                           const std::vector<fs::path> &paths,
                                           std::optional<fs::file_time_type> recording_time);

}  // namespace callheat
