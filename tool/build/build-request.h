// The arguments of `callheat build` and `callheat adopt`.
#pragma once

#include "core/support/files.h"

#include <optional>
#include <string>
#include <vector>

namespace callheat {

struct build_request {
  fs::path profile;
  bool heap = false;
  std::vector<std::string> settings;
  std::optional<std::string> clean_script;
  std::optional<std::string> train_script;
  std::optional<std::string> measure_script;
  unsigned min_match_percent = 0;
  bool resume = false;
  fs::path hook_directory;  // If set, the optimized build's hook stays there afterwards.
  std::vector<std::string> build_command;
};

}  // namespace callheat
