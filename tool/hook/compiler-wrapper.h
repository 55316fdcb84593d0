// The tool's part of the hook: the audit library runs it in place of a GCC driver.
#pragma once

#include "core/support/files.h"

#include <string>
#include <vector>

namespace callheat {

// Records the run, adds the flags that the hook directory specifies, and executes `driver`.
// `command` is the driver's whole argument vector.
[[noreturn]] void wrap_compiler(const fs::path &driver, std::vector<std::string> command);

}  // namespace callheat
