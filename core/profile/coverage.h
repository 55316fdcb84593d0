// How hot a site must be to count among those that cover a share of the indirect branches.
#pragma once

#include "core/support/record.h"

#include <cstdint>
#include <vector>

namespace callheat {

struct coverage_curve {
  // Element N is the count of the coldest site among the hottest that cover N percent.
  std::vector<std::uint64_t> cutoffs;
  CALLHEAT_FIELDS(cutoffs)

  static coverage_curve build_from_counts(std::vector<std::uint64_t> counts);
  std::uint64_t cutoff(std::uint64_t percent) const {
    return percent < cutoffs.size() ? cutoffs[percent] : 0;
  }
  // The lowest percentage whose cutoff is at most `count`.
  std::uint32_t find_min_percent(std::uint64_t count) const;
};

}  // namespace callheat
