// Reads a subcommand's PROFILE argument: a profile directory, or a file from `callheat pack`.
#pragma once

#include "core/profile/program-profile.h"
#include "tool/support/packed-profile.h"

namespace callheat {

// The directory that holds `profile`: the path itself, unless that is a file, which is unpacked
// into the cache. Throws if the file is not a valid packed profile.
fs::path resolve_profile(const fs::path &profile);

// Warns of each file that is skipped. Throws if `profile` is missing.
program_profile read_profile(const fs::path &profile);

// The same, and also throws if nothing usable is left.
program_profile read_nonempty_profile(const fs::path &profile);

// Whether a training run has written counts in the directory.
bool has_counts(const fs::path &directory);

// A hash of the files' contents.
std::uint64_t hash_files(const std::vector<fs::path> &);

// Identifies the counts of a profile directory, wherever it is and whether or not it was packed.
std::uint64_t compute_profile_id(const fs::path &directory);

// Whether the directory has only what stock -fprofile-generate wrote.
bool is_plain_gcov_profile(const fs::path &directory);

}  // namespace callheat
