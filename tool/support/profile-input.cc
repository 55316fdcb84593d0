#include "tool/support/profile-input.h"

#include "core/profile/profile-directory.h"
#include "tool/support/cache.h"
#include "tool/support/errors.h"
#include "tool/support/temporary-directory.h"

#include <format>

namespace callheat {

fs::path resolve_profile(const fs::path &profile) {
  if (std::error_code error; !fs::exists(profile, error) || fs::is_directory(profile, error))
    return profile;
  const std::string packed = read_packed_profile(profile);
  fs::path entry = get_cache_entry(cache_kind::profile, hash_text(packed));
  if (!reuse_cache_entry(entry)) {
    const temporary_directory staging(get_cache_directory());
    unpack_profile(packed, profile.string(), staging.get_path());
    commit_cache_entry(staging.get_path(), entry);
  }
  return entry;
}

program_profile read_profile(const fs::path &path) {
  program_profile profile = unwrap_result(load_profile(resolve_profile(path)));
  for (const failure &skipped : profile.skipped)
    print_warning(skipped.message + "; skipped");
  if (profile.gcc_majors.size() > 1)
    print_warning(
        std::format("{} mixes builds by GCC {}; each function uses only the counts of builds that "
                    "compiled it alike",
                    path.string(), profile.gcc_majors));
  return profile;
}

program_profile read_nonempty_profile(const fs::path &path) {
  program_profile profile = read_profile(path);
  if (!profile.is_empty())
    return profile;
  throw std::runtime_error(path.string() +
                           (is_plain_gcov_profile(path)
                                ? " is a plain gcov profile, which has no names; train with the "
                                  "flags of 'callheat flags generate'"
                                : " holds no usable profile; run the training build first"));
}

bool has_counts(const fs::path &directory) { return !list_counts_files(directory).empty(); }

std::uint64_t hash_files(const std::vector<fs::path> &files) {
  std::uint64_t hash = 0;
  for (const fs::path &file : files)
    hash = hash_text(read_file(file).value_or(""), hash);
  return hash;
}

std::uint64_t compute_profile_id(const fs::path &directory) {
  std::uint64_t hash = 0;
  for (const auto &[name, content] : serialize_counts(directory))
    hash = hash_text(content, hash);
  return hash;
}

bool is_plain_gcov_profile(const fs::path &directory) {
  if (has_counts(directory))
    return false;
  std::error_code error;
  for (fs::recursive_directory_iterator next(directory, error), end; next != end;
       next.increment(error))
    if (next->path().extension() == ".gcda")
      return true;
  return false;
}

}  // namespace callheat
