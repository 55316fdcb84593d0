// The source lines around the sites that a report lists.
#pragma once

#include "core/support/files.h"

#include <nlohmann/json.hpp>

namespace callheat {

// An object by file name, as the view spells it, of objects by line number. Files are looked for
// as named, and then below `source_directory`. Those that are not found are left out.
nlohmann::json read_source_lines(const nlohmann::json &view, const fs::path &source_directory);

}  // namespace callheat
