// `callheat merge`. Counts are keyed by each function's name and body, so unlike builds meet only
// in the functions that they share.
#include "core/profile/profile-directory.h"
#include "tool/commands/commands.h"
#include "tool/samples/sample-input.h"
#include "tool/support/errors.h"
#include "tool/support/profile-input.h"
#include "tool/support/temporary-directory.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>

#include <format>

namespace callheat {
namespace {

struct merge_request {
  fs::path output;
  std::vector<fs::path> inputs;
  std::vector<std::uint64_t> weights;
  std::vector<fs::path> binaries;
};

struct merged_profile {
  std::map<fs::path, count_table> counts;  // By file name, one for each module.
  std::map<fs::path, std::string> units;
};

void add_input(merged_profile &sum, const fs::path &input, std::uint64_t weight) {
  if (list_counts_files(input).empty())
    read_nonempty_profile(input);  // Throws, with the cause.
  stored_counts stored = read_all_counts(input);
  if (!stored.errors.empty())
    throw std::runtime_error(stored.errors.front().message);
  for (auto &[name, entries] : stored.modules)
    add_counts(sum.counts[name], std::move(entries), weight);
  for (const fs::path &file : list_unit_files(input))
    if (!sum.units.count(file.filename()))
      sum.units[file.filename()] = unwrap_result(read_unit_text(file));
}

void report_unlike_builds(const merged_profile &sum) {
  std::map<id, id> bodies;
  std::set<std::string> differing;
  for (const auto &[name, text] : sum.units) {
    const result<unit_index> unit = parse_unit_index(text);
    if (!unit)
      throw std::runtime_error(std::format("units/{}: {}", name.string(), unit.error().message));
    for (const function_info &function : unit->functions)
      if ((function.self.link == linkage::local || function.self.link == linkage::global) &&
          bodies.try_emplace(function.names.front(), function.self.key).first->second !=
              function.self.key)
        differing.insert(function.self.name);
  }
  if (!differing.empty())
    print_warning(
        std::format("the inputs come from unlike builds and are merged function by function: {} "
                    "functions, such as {}, have several bodies, and each keeps its own counts",
                    differing.size(), *differing.begin()));
}

// Locks the counts files of `output` until the tool exits, and returns the names of all its files.
// A training process that starts meanwhile takes a new file.
std::set<fs::path> lock_output(const fs::path &output) {
  constexpr std::string_view own_extensions[] = {".counts", ".unreadable", ".lost", ".draft"};
  std::set<fs::path> names;
  std::error_code missing;
  for (const fs::directory_entry &entry : fs::directory_iterator(output / "counts", missing)) {
    const fs::path name = entry.path().filename();
    // Release 0.1 wrote `lock` and `draft`.
    if (!std::ranges::contains(own_extensions, name.extension().string()) && name != "lock" &&
        name != "draft")
      throw std::runtime_error(entry.path().string() +
                               " is not callheat's, so the directory is not replaced");
    names.insert(name);
    if (!name.string().contains('-'))
      continue;
    // The mapping holds the lock, so that any number of files needs no descriptor.
    const int file = open(entry.path().c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0)
      continue;
    if (flock(file, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK)
      throw std::runtime_error(std::format(
          "{}: a training process is still running; end it, or merge into another directory",
          entry.path().string()));
    static_cast<void>(mmap(nullptr, 1, PROT_NONE, MAP_SHARED, file, 0));
    close(file);
  }
  return names;
}

// Indexes only ever add to a profile, so they go first. The counts then change in one step.
void store_profile(const merged_profile &sum, const fs::path &output,
                   const std::set<fs::path> &replaced_names) {
  fs::create_directories(output / "counts");
  for (const auto &[name, text] : sum.units)
    unwrap_result(replace_file(output / "units" / name, text));
  const temporary_directory draft(output);
  for (const auto &[name, entries] : sum.counts)
    unwrap_result(replace_file(draft / "counts" / name, write_counts(entries)));
  if (renameat2(AT_FDCWD, (draft / "counts").c_str(), AT_FDCWD, (output / "counts").c_str(),
                RENAME_EXCHANGE) != 0)
    throw std::system_error(errno, std::generic_category(),
                            "cannot replace " + (output / "counts").string());
  for (const fs::path &file : list_counts_files(draft / ""))
    if (!replaced_names.contains(file.filename()))
      fs::rename(file, output / "counts" / file.filename());
}

void merge_profiles(merge_request request) {
  if (request.weights.empty())
    request.weights.assign(request.inputs.size(), 1);
  if (request.weights.size() != request.inputs.size())
    throw usage_error(std::format("{} weights for {} profiles; give one for each",
                                  request.weights.size(), request.inputs.size()));
  if (std::ranges::any_of(request.inputs, is_sampled_profile))
    return merge_sampled_profiles(request.inputs, request.weights, request.binaries,
                                  request.output);
  const std::set<fs::path> replaced_names = lock_output(request.output);
  merged_profile sum;
  for (std::size_t index = 0; index < request.inputs.size(); index++)
    add_input(sum, resolve_profile(request.inputs[index]), request.weights[index]);
  if (sum.counts.size() > 1)
    report_unlike_builds(sum);
  store_profile(sum, request.output, replaced_names);
}

}  // namespace

void add_merge_command(CLI::App &app) {
  const auto request = std::make_shared<merge_request>();
  CLI::App *command = app.add_subcommand("merge", "Combine profiles from many runs or machines");
  command
      ->add_option("-o,--output", request->output,
                   "The profile to write; its old counts are replaced")
      ->type_name("OUT")
      ->required();
  command->add_option("--weights", request->weights, "A whole factor for each profile, in order")
      ->type_name("N,N,...")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::Range(1, 1000000));
  command
      ->add_option("--binary", request->binaries,
                   "An executable or shared library that perf sampled")
      ->type_name("FILE")
      ->allow_extra_args(false);
  command->add_option("profiles", request->inputs, "Profile directories; OUT may be one of them")
      ->type_name("DIR")
      ->required();
  command->footer("Example:\n  callheat merge -o prof --weights 3,1 server-prof batch-prof");
  command->callback([request] { merge_profiles(*request); });
}

}  // namespace callheat
