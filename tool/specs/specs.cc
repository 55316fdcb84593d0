#include "tool/specs/specs.h"

#include "core/options.h"
#include "core/profile/profile-directory.h"
#include "tool/report/summary.h"
#include "tool/specs/build-note.h"
#include "tool/specs/heap-specs.h"
#include "tool/specs/profile-specs.h"
#include "tool/specs/sample-specs.h"
#include "tool/specs/training-specs.h"
#include "tool/support/cache.h"
#include "tool/support/errors.h"
#include "tool/support/profile-input.h"
#include "tool/support/temporary-directory.h"

#include <format>

namespace callheat {
namespace {

std::vector<setting> collect_settings(const flags_request &request) {
  std::vector<setting> settings;
  if (request.heap)
    settings.push_back({"heap", "on"});
  for (const std::string &word : request.settings)
    settings.push_back(split_setting(word));
  return settings;
}

// As with GCC's own flags, -fno-profile-arcs leaves the runtime on a link line. An optimized link
// always keeps its additions, which other objects may need.
specs_exemptions get_exemptions(const flags_request &request) {
  if (request.phase == stage::generate)
    return {{"fno-profile-generate", "fno-profile-arcs"}, {"fno-profile-generate"}};
  return {{request.samples.empty() ? "fno-profile-use" : "fno-auto-profile"}, {}};
}

fs::path create_training_directory(const fs::path &profile) {
  fs::path directory = fs::weakly_canonical(fs::absolute(profile));
  if (fs::exists(directory) && !fs::is_directory(directory))
    throw std::runtime_error(directory.string() + ": not a directory, which training requires");
  // It need not be writable here: training may run on another machine.
  std::error_code ignored;
  fs::create_directories(directory, ignored);
  return directory;
}

// Returns the profile's id.
std::uint64_t add_profile(specs_writer &specs, const flags_request &request, const options &opts,
                          const fs::path &staging, const compiler &gcc) {
  if (request.samples.empty())
    return add_instrumented_profile(specs, request.profile, staging, opts);
  add_sampled_profile(specs, request.samples, request.binaries, staging, gcc);
  return hash_files(list_files(staging, ".afdo"));
}

std::string replace_all(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t index = 0; (index = text.find(from, index)) != text.npos; index += to.size())
    text.replace(index, from.size(), to);
  return text;
}

struct stored_build {
  fs::path entry;
  std::vector<std::string> flags;
};

// `text` names files in `staging`, which becomes the cache entry.
stored_build store_build(std::string text, const fs::path &staging) {
  const std::string staging_name = staging.filename();
  const std::uint64_t id = hash_text(replace_all(text, staging_name, ""));
  const fs::path entry = get_cache_entry(cache_kind::build, id);
  text = replace_all(replace_all(text, staging_name, entry.filename().string()),
                     specs_id_placeholder, format_hex(id));
  // ccache may hash neither the name nor the content of a specs file, so a second word has the id.
  const std::string id_flag = std::format("-{}{}", build_id_option, format_hex(id));
  const std::string name = "callheat.specs";
  unwrap_result(replace_file(staging / name, text));
  // GCC opens this name when a script quotes both words as one.
  fs::create_symlink(name, staging / (name + ' ' + id_flag));
  commit_cache_entry(staging, entry);
  return {entry, {"-specs=" + (entry / name).string(), id_flag}};
}

}  // namespace

std::vector<std::string> write_specs(const flags_request &request, const compiler &gcc) {
  const std::vector<setting> settings = collect_settings(request);
  const result<options> opts = parse_options(settings);
  if (!opts)
    throw usage_error(opts.error().message);

  const temporary_directory staging(get_cache_directory());
  specs_writer specs(get_exemptions(request));
  specs.append("cc1", specs.define_input(find_plugin(gcc), "-fplugin="));
  if (request.phase == stage::use)
    specs.add_plugin_argument("log", request.log_directory.empty() ? staging / "log"
                                                                   : request.log_directory);
  for (const setting &given : settings)
    specs.add_plugin_argument(given.key, given.value);
  if (request.phase == stage::generate) {
    add_training(specs, create_training_directory(request.profile));
    return store_build(specs.get_text(), staging.get_path()).flags;
  }
  const std::uint64_t profile_id = add_profile(specs, request, *opts, staging.get_path(), gcc);
  add_build_note(specs, profile_id, staging.get_path(), gcc);
  if (opts->heap && opts->heap_allocator == "callheat")
    add_allocator(specs);
  const stored_build build = store_build(specs.get_text(), staging.get_path());
  if (request.log_directory.empty())
    set_latest_log(request.samples.empty() ? request.profile : request.samples,
                   build.entry / "log");
  return build.flags;
}

}  // namespace callheat
