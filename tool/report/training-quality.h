// How much of the program the training runs executed.
#pragma once

#include "core/profile/program-profile.h"

#include <cstdint>
#include <string>
#include <vector>

namespace callheat {

// Sizes are in GCC's estimated instructions. Functions in system headers are not counted.
struct code_totals {
  std::uint64_t function_count = 0;
  std::uint64_t size = 0;
};

struct unexecuted_file {
  std::string path;
  code_totals totals;
};

struct training_quality {
  code_totals all;
  code_totals executed;
  std::vector<unexecuted_file> unexecuted_files;  // In which no function ran; largest first.
};

training_quality compute_training_quality(const program_profile &);

// One or two lines, each ending in a newline.
std::string format_training_quality(const training_quality &);

struct source_location {
  std::string_view file;  // Empty if unknown.
  std::uint32_t line = 0;
};

// Of the declaration. A version 1 profile lacks that, so there it is the first site's.
source_location get_function_location(const trained_function &);

}  // namespace callheat
