#include "tool/specs/profile-specs.h"

#include "core/plan/clone-plan.h"
#include "core/profile/prepared-profile.h"
#include "tool/support/errors.h"
#include "tool/support/profile-input.h"

namespace callheat {
namespace {

std::uint64_t add_gcov_profile(specs_writer &specs, const fs::path &directory) {
  std::vector<fs::path> files;
  for (const fs::directory_entry &entry : fs::recursive_directory_iterator(directory))
    if (entry.path().extension() == ".gcda")
      files.push_back(entry.path());
  std::ranges::sort(files);
  const std::uint64_t profile_id = hash_files(files);
  specs.add_dependency(format_hex(profile_id));
  specs.append("cc1", specs.define_word("-fprofile-use=" + fs::canonical(directory).string()) +
                          " -fprofile-correction -Wno-error=coverage-mismatch");
  return profile_id;
}

}  // namespace

std::uint64_t add_instrumented_profile(specs_writer &specs, const fs::path &path,
                                       const fs::path &output_directory, const options &opts) {
  if (!fs::exists(path))
    throw std::runtime_error(path.string() +
                             ": no such profile directory; run the training build first");
  if (is_plain_gcov_profile(path))
    return add_gcov_profile(specs, path);
  program_profile profile = read_profile(path);
  if (profile.is_empty())
    print_warning(path.string() + " holds no usable profile, so the build will have none; run the "
                                  "training build first");
  else if (opts.heap && profile.contexts.empty())
    print_warning(path.string() + " has no heap contexts, so there are no hints: training "
                                  "allocated nothing, or was built without --heap");
  unwrap_result(plan_all_clones(profile, opts));
  // The plugin supplies the counts, so GCC gets a directory without any .gcda file.
  specs.append("cc1", "-fprofile-use=/nonexistent -fprofile-correction");
  specs.add_plugin_argument(
      "profile", store_by_content(output_directory, write_prepared_profile(profile), ".profile"));
  return compute_profile_id(resolve_profile(path));
}

}  // namespace callheat
