// The user's cache of build products. Each entry is a directory that is named by a hash, appears
// atomically, and is removed as a whole once it has not been used for a long time.
#pragma once

#include "core/support/files.h"

namespace callheat {

enum class cache_kind {
  build,    // A specs file, the files that it names, and the compilers' decision logs.
  profile,  // An unpacked profile.
  report,   // What is known of the latest build from one profile path.
};

// Creates TMPDIR/callheat-UID`suffix`, or checks that no other user controls the existing one.
// The path needs no quoting in a shell or a makefile.
fs::path create_private_directory(const std::string &suffix);

// $CALLHEAT_CACHE, else callheat/ in the XDG cache directory, else a private temporary directory.
// It exists, and its path needs no quoting.
const fs::path &get_cache_directory();

fs::path get_cache_entry(cache_kind, std::uint64_t key);

// Returns whether `entry` exists, and if so records the use.
bool reuse_cache_entry(const fs::path &entry);

// Renames `staging`, a directory in the cache, to `entry` unless that exists. Prunes the cache.
void commit_cache_entry(const fs::path &staging, const fs::path &entry);

}  // namespace callheat
