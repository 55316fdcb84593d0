// A profile as one compressed file. docs/packaging.md describes the format.
#pragma once

#include "core/support/files.h"

#include <map>

namespace callheat {

// Whether `path` is a regular file that starts as a packed profile does.
bool is_packed_profile(const fs::path &path);

// The content of each module's counts file, by file name. It depends only on the counts.
std::map<std::string, std::string> serialize_counts(const fs::path &directory);

// The bytes depend only on the counts and indexes in `directory`. Throws if one is damaged.
std::string pack_profile(const fs::path &directory);

// The content of the file at `path`. Throws, before reading all of it, if it is no packed profile.
std::string read_packed_profile(const fs::path &path);

// Writes the files of `packed` under `directory`. Throws, naming `source_name`, if it is damaged.
void unpack_profile(std::string_view packed, const std::string &source_name,
                    const fs::path &directory);

}  // namespace callheat
