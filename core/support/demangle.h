// Converts assembler names to source names.
#pragma once

#include <string>

namespace callheat {

// Returns `name` itself if it is not a mangled name, or if its source form would exceed 16 KiB.
// Time and memory are bounded for any `name`.
std::string demangle(const std::string &name);

}  // namespace callheat
