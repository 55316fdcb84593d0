// Works out how to undo a build, for `callheat build` without --clean.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace callheat {

// The command that removes what `build` compiled, judged by its words and then by the current
// directory. Empty if the build needs none, as it compiles everything anyway; nothing if unknown.
std::optional<std::vector<std::string>> guess_clean_command(const std::vector<std::string> &build);

// Whether the command is dpkg-buildpackage, which rejects new files in the source tree.
bool builds_debian_package(const std::vector<std::string> &build);

}  // namespace callheat
