// Writes the .gcda file that GCC's own profile pass reads. It is made anew for each compile, under
// the identifiers that this compile expects, which is why paths and lines are free to change.
#pragma once

#include "core/profile/function-profile.h"

namespace callheat {

// gimple/gcov/ checks these against gcov-io.h.
constexpr std::uint32_t gcda_magic = 0x67636461;
constexpr std::uint32_t gcda_function_tag = 0x01000000;
constexpr std::uint32_t gcda_summary_tag = 0xa1000000;
constexpr std::uint32_t get_gcda_counter_tag(gcov_array array) {
  return 0x01a10000 + (static_cast<std::uint32_t>(array) << 17);
}

struct gcda_function {
  std::uint32_t ident;
  std::size_t max_counters;  // Of one kind; a larger array in the profile is ignored.
  // GCC reads its histograms of values without a check, so they are padded to this many.
  std::size_t max_histograms;
  const function_profile *profile;
};

// The summary holds the highest peak of the functions, and at least `min_peak`.
std::string write_gcda(std::uint32_t gcov_version, const std::vector<gcda_function> &,
                       std::uint64_t min_peak = 1);

}  // namespace callheat
