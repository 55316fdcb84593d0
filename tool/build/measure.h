// `callheat build --measure`: times one command on two builds of one tree.
#pragma once

#include "tool/build/step.h"
#include "tool/hook/hook-directory.h"
#include "tool/report/summary.h"

#include <map>

namespace callheat {

// The copy of each executable and shared library of one build, by its path in the tree.
using binary_snapshot = std::map<fs::path, fs::path>;

// Copies into `output_directory` what `runs` linked, and the binaries under the current directory
// that changed since `build_start`: a build may strip, rename or install what it links.
binary_snapshot take_snapshot(const std::vector<compiler_run> &runs, fs::file_time_type build_start,
                              const fs::path &output_directory);

// Runs `script` with the binaries of each snapshot in turn. The tree ends with those of
// `optimized`.
measurement measure_builds(const std::string &script, const binary_snapshot &stock,
                           const binary_snapshot &optimized, const step_runner &);

// One line.
std::string format_measurement(const measurement &);

}  // namespace callheat
