// What the latest optimized build did with a profile. The cache holds it, under the profile's path.
#pragma once

#include "core/report/decision.h"
#include "core/support/files.h"

#include <optional>
#include <string>

namespace callheat {

// The result of `callheat build --measure`.
struct measurement {
  std::string command;
  double ratio = 1;  // callheat's time over stock PGO's: the median of the rounds.
  double noise = 0;  // ratio +- noise covers the 99% confidence interval.
  unsigned rounds = 0;
};

// Makes the build that logs its decisions in `log_directory` the latest one for `profile`.
void set_latest_log(const fs::path &profile, const fs::path &log_directory);

// The same for a finished build, whose logs are copied into the cache.
void store_latest_log(const fs::path &profile, const fs::path &log_directory,
                      const std::optional<measurement> &);

// The logs in `log_directory` as one, with each decision once. Nothing if no compiler wrote one.
std::optional<decision_log> read_decision_logs(const fs::path &log_directory);

// The same for the latest build from `profile`.
std::optional<decision_log> read_build_log(const fs::path &profile);

std::optional<measurement> read_measurement(const fs::path &profile);

}  // namespace callheat
