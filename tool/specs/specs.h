// The specs file that carries all of callheat's flags through a build system.
#pragma once

#include "core/support/files.h"
#include "tool/support/installation.h"

#include <string>
#include <vector>

namespace callheat {

enum class stage { generate, use };

struct flags_request {
  stage phase = stage::generate;
  fs::path profile;  // A directory or, for stage::use, a packed profile; unused with `samples`.
  fs::path samples;  // A sampled profile, for stage::use.
  bool heap = false;
  std::vector<std::string> settings;  // KEY=VALUE, as given to --set.
  std::vector<fs::path> binaries;     // The executables and libraries that `samples` refers to.
  // Where the compilers log their decisions. If empty, in the cache, where `report` finds them.
  fs::path log_directory;
};

// Stores the specs file, and the files that it names, in the cache. Returns the words for the
// compile and link lines, which need no quoting. Throws usage_error for a bad setting.
std::vector<std::string> write_specs(const flags_request &, const compiler &);

}  // namespace callheat
