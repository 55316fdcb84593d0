#include "tool/hook/compiler-wrapper.h"

#include "core/profile/profile-directory.h"
#include "core/support/probe-paths.h"
#include "tool/hook/compiler-command.h"
#include "tool/hook/hook-directory.h"
#include "tool/hook/protocol.h"
#include "tool/specs/specs.h"
#include "tool/support/errors.h"
#include "tool/support/process.h"
#include "tool/support/profile-input.h"

#include <algorithm>
#include <fcntl.h>
#include <format>
#include <ranges>
#include <sys/file.h>
#include <unistd.h>

namespace callheat {
namespace {

using word_list = std::vector<std::string>;

class command_rewriter {
public:
  command_rewriter(const hook_directory &hook, const hook_configuration &configuration,
                   const compiler_command &command)
      : hook_(hook), configuration_(configuration), command_(command) {}

  // Edits the driver's argument vector. Throws if the command must fail.
  void rewrite_command(const fs::path &driver, word_list &words) const {
    const std::string version = query_compiler({driver}, "-dumpfullversion");
    const std::string machine = query_compiler({driver}, "-dumpmachine");
    if (version != configuration_.gcc.version || machine != configuration_.machine)
      return record_run(run_kind::other_compiler, std::format("{} {}", driver.string(), version));
    try {
      configuration_.is_adopting ? adopt_command(words) : extend_command(words);
    } catch (const std::exception &error) {
      record_run(run_kind::refused, error.what());
      throw;
    }
  }

private:
  void record_run(run_kind kind, const std::string &detail = "") const {
    if (!command_.is_probe)
      append_compiler_run(hook_.get_runs_file(),
                          {kind, detail, command_.compiles, command_.links,
                           command_.optimization_option, command_.outputs, command_.link_inputs});
  }

  // A probe runs unchanged, unless it links a library that may need the runtimes. A verbose one
  // always does: libtool and CMake store the link line that it prints.
  void extend_command(word_list &words) const {
    const std::string &own_option =
        command_.generate_option.empty() ? command_.use_option : command_.generate_option;
    const bool links_only_probes = std::ranges::all_of(
        command_.link_inputs, [](const fs::path &input) { return is_probe_path(input.string()); });
    if (command_.is_probe && (links_only_probes || command_.is_verbose || !own_option.empty()))
      return;
    if (!own_option.empty())
      throw std::runtime_error(std::format(
          "the build passes its own {}; run such a build with `callheat adopt`", own_option));
    words.append_range(configuration_.flags);
    record_run(run_kind::flags_added);
  }

  // A link line often has neither flag, yet needs the runtime or, for LTO, the plugin.
  void adopt_command(word_list &words) const {
    if (command_.is_probe)
      return;
    const bool is_link_only = command_.links && !command_.compiles;
    const bool has_instrumented = fs::exists(get_generate_stamp_file());
    const bool generates =
        !command_.generate_option.empty() ||
        (is_link_only && command_.links_gcov && command_.use_option.empty() && has_instrumented);
    if (!command_.use_option.empty()) {
      words.resize(1);
      words.append_range(command_.arguments |
                         std::views::filter(std::not_fn(is_profile_use_option)));
    }
    if (generates) {
      unwrap_result(replace_file(get_generate_stamp_file(), std::to_string(getpid())));
      words.append_range(configuration_.flags);
      record_run(run_kind::flags_added);
    } else if (!command_.use_option.empty() || (is_link_only && fs::exists(get_use_flags_file()))) {
      words.append_range(get_use_flags(has_instrumented
                                           ? configuration_.adoption.training_profile
                                           : configuration_.adoption.existing_profile));
      record_run(run_kind::use_adopted);
    }
  }

  fs::path get_generate_stamp_file() const { return hook_.get_path() / "generate-stamp"; }
  fs::path get_use_flags_file() const { return hook_.get_path() / "use-flags"; }

  // The first command to need the flags prepares the profile, and so does the first after more
  // training. The file holds the state of the counts and then the flags, a line each.
  word_list get_use_flags(const fs::path &profile) const {
    // Executing the driver releases the lock.
    flock(open(hook_.get_path().c_str(), O_RDONLY | O_CLOEXEC), LOCK_EX);
    const std::vector<fs::path> counts_files = list_counts_files(profile);
    if (counts_files.empty())
      throw std::runtime_error(std::format(
          "the build reached {} without a profile: it ran no program that it had compiled with "
          "-fprofile-generate; if the tree was already trained, clean it",
          command_.use_option));
    std::string state = read_file(get_generate_stamp_file()).value_or("") + ' ';
    for (const fs::path &file : counts_files)
      state += std::format("{} {} ", fs::file_size(file),
                           fs::last_write_time(file).time_since_epoch().count());
    word_list lines = read_file(get_use_flags_file()).value_or("") | std::views::split('\n') |
                      std::ranges::to<word_list>();
    if (lines.empty() || lines.front() != state) {
      lines = {state};
      lines.append_range(write_specs({.phase = stage::use,
                                      .profile = profile,
                                      .heap = configuration_.adoption.heap,
                                      .settings = configuration_.adoption.settings,
                                      .log_directory = hook_.get_log_directory()},
                                     configuration_.gcc));
      unwrap_result(replace_file(get_use_flags_file(), lines | std::views::join_with('\n') |
                                                           std::ranges::to<std::string>()));
    }
    return {lines.begin() + 1, lines.end()};
  }

  const hook_directory &hook_;
  const hook_configuration &configuration_;
  const compiler_command &command_;
};

}  // namespace

void wrap_compiler(const fs::path &driver, word_list words) {
  // The driver, and the drivers that it runs for LTO, must not be redirected again.
  unsetenv(CALLHEAT_HOOK_TOOL_VARIABLE);
  const compiler_command command = parse_compiler_command({words.begin() + 1, words.end()});
  const char *directory = std::getenv(hook_directory_variable);
  if (directory && (command.compiles || command.links || command.precompiles_header)) {
    const hook_directory hook(directory);
    if (const std::optional<hook_configuration> configuration = hook.read_configuration())
      command_rewriter(hook, *configuration, command).rewrite_command(driver, words);
  }
  execute_program(driver, words);
}

}  // namespace callheat
