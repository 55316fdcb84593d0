// Converts a recording's counts by address to a profile by function and line.
#pragma once

#include "core/samples/perf-script.h"
#include "core/samples/sample-profile.h"
#include "tool/samples/elf-file.h"

#include <vector>

namespace callheat {

struct sampled_binary {
  elf_file file;
  std::vector<std::size_t> file_indices;  // The recorded files that are copies of `file`.
};

// Line counts come from branch records if the recording has them, and otherwise from instruction
// pointers. Call targets come only from branch records.
sample_profile convert_recording(const perf_recording &, const std::vector<sampled_binary> &);

}  // namespace callheat
