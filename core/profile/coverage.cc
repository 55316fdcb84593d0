#include "core/profile/coverage.h"

#include <algorithm>
#include <numeric>

namespace callheat {

coverage_curve coverage_curve::build_from_counts(std::vector<std::uint64_t> counts) {
  std::ranges::sort(counts, std::greater{});
  const double total = std::accumulate(counts.begin(), counts.end(), 0.0);
  coverage_curve curve{{UINT64_MAX}};
  double covered = 0;
  for (const std::uint64_t count : counts) {
    covered += static_cast<double>(count);
    while (curve.cutoffs.size() < 100 &&
           covered * 100 >= total * static_cast<double>(curve.cutoffs.size()))
      curve.cutoffs.push_back(count);
  }
  return curve;
}

std::uint32_t coverage_curve::find_min_percent(std::uint64_t count) const {
  return std::ranges::lower_bound(cutoffs, count, std::greater{}) - cutoffs.begin();
}

}  // namespace callheat
