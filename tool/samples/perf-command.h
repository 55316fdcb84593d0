// Reads perf.data through the `perf` command, which knows every version of its format.
#pragma once

#include "core/samples/perf-script.h"
#include "core/support/files.h"

namespace callheat {

// `origin` names the file in error messages. Throws if perf is missing or fails.
perf_recording read_perf_data(const fs::path &path, const std::string &origin);

}  // namespace callheat
