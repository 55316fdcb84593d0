// The arguments by which `show` and `report` name a profile of any kind.
#pragma once

#include "core/support/files.h"

#include <CLI/CLI.hpp>

#include <vector>

namespace callheat {

struct profile_argument {
  fs::path path;
  std::vector<fs::path> binaries;

  void add_options(CLI::App &command) {
    command
        .add_option("profile", path, "A profile directory, a packed profile or a sampled profile")
        ->type_name("PROFILE")
        ->required();
    command.add_option("--binary", binaries, "An executable or shared library that perf sampled")
        ->type_name("FILE")
        ->allow_extra_args(false);
  }
};

}  // namespace callheat
