// Whole files, read and replaced in one step.
#pragma once

#include "core/support/result.h"

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace callheat {

namespace fs = std::filesystem;

// No input of ours is larger; a larger file is refused before it is read.
constexpr std::uint64_t max_file_bytes = std::uint64_t{2} << 30;

// Refuses anything but a regular file, so that a pipe cannot make the caller hang.
result<std::string> read_file(const fs::path &);

// Creates the directory, writes beside the file and renames: readers see the old or the new
// content. A file that already has this content keeps its time stamp.
result<> replace_file(const fs::path &, std::string_view content);

}  // namespace callheat
