#include "tool/build/tree-builder.h"

#include "tool/build/clean.h"
#include "tool/support/errors.h"

#include <chrono>
#include <format>
#include <ranges>
#include <set>

namespace callheat {
namespace {

std::optional<fs::file_time_type> get_modification_time(const fs::path &file) {
  if (std::error_code error; fs::is_regular_file(file, error))
    return fs::last_write_time(file);
  return std::nullopt;
}

bool is_inside(const fs::path &path, const fs::path &directory) {
  return path.string().starts_with((directory / "").string());
}

// A test suite may compile into a directory with a random name, which no later build writes again.
bool is_temporary_file(const fs::path &path) {
  std::error_code error;
  return is_inside(path, fs::temp_directory_path(error)) && !is_inside(path, fs::current_path());
}

std::set<fs::path> collect_outputs(const std::vector<compiler_run> &runs) {
  std::set<fs::path> outputs;
  for (const compiler_run &run : runs)
    if (run.kind == run_kind::flags_added)
      outputs.insert_range(run.outputs);
  return outputs;
}

std::string format_paths(const std::set<fs::path> &paths) {
  constexpr std::size_t max_listed = 5;
  std::string text;
  for (const fs::path &path : paths | std::views::take(max_listed))
    text += (text.empty() ? "" : ", ") + path.lexically_proximate(fs::current_path()).string();
  return paths.size() <= max_listed
             ? text
             : std::format("{} and {} more", text, paths.size() - max_listed);
}

std::runtime_error make_cleaning_error(const std::string &symptom) {
  return std::runtime_error(std::format(
      "cleaning was incomplete: {}; name a command that removes them with --clean", symptom));
}

void check_compilations(const std::vector<compiler_run> &runs, bool is_rebuild) {
  std::set<std::string> other_compilers;
  bool has_compiled = false;
  for (const compiler_run &run : runs) {
    has_compiled |= run.compiles && run.kind == run_kind::flags_added;
    if (run.compiles && run.kind == run_kind::other_compiler)
      other_compilers.insert(run.detail);
  }
  if (!is_rebuild)
    for (const std::string &name : other_compilers)
      print_warning(std::format("the build ran {}, which is not $CC and gets no flags", name));
  if (has_compiled)
    return;
  throw std::runtime_error(
      is_rebuild
          ? "the rebuild compiled nothing; name a command that removes the objects with --clean"
          : "the flags never reached the compiler: the build compiled nothing with $CC\n"
            "  If the tree was up to date, name a command that cleans it with --clean.\n"
            "  If the build uses another GCC, name that one in $CC.\n"
            "  If the build clears the environment, give it the output of `callheat flags`.");
}

}  // namespace

fs::file_time_type get_file_clock_time() {
  timespec now = {};
  clock_gettime(CLOCK_REALTIME_COARSE, &now);
  return std::chrono::file_clock::from_sys(
      std::chrono::sys_seconds(std::chrono::seconds(now.tv_sec)) +
      std::chrono::nanoseconds(now.tv_nsec));
}

void throw_if_refused(const std::vector<compiler_run> &runs) {
  for (const compiler_run &run : runs)
    if (run.kind == run_kind::refused)
      throw std::runtime_error(run.detail);
}

void tree_builder::clean_tree() {
  hook_.disable_injection();
  const auto command = request_.clean_script ? make_shell_command(*request_.clean_script)
                                             : guess_clean_command(request_.build_command);
  // A tree that was never built often cannot be cleaned yet.
  if (command && !command->empty()) {
    if (has_built_ && request_.clean_script)
      steps_.require_step("clean", *command);
    else if (steps_.run_step("clean", *command) != 0)
      print_progress(has_built_ ? "cleaning failed; removing the compiler's outputs instead"
                                : "cleaning failed; going on, in case the tree is not built yet");
  } else if (!command && has_built_) {
    print_warning("cannot tell how to clean this tree, so only the compiler's outputs are removed; "
                  "name a command with --clean");
  }
  std::erase_if(earlier_outputs_,
                [](const auto &output) { return !get_modification_time(output.first); });
  for (auto &[path, output] : earlier_outputs_) {
    if (std::error_code ignored; !request_.clean_script)
      fs::remove(path, ignored);
    output.time_after_cleaning = get_modification_time(path);
  }
}

std::vector<compiler_run> tree_builder::build_tree(const std::string &step_name,
                                                   const std::vector<std::string> &flags) {
  hook_.inject_flags(flags);
  const fs::file_time_type start = get_file_clock_time();
  const int status = steps_.run_step(step_name, request_.build_command);
  std::vector<compiler_run> runs = hook_.read_runs();
  throw_if_refused(runs);
  if (status != 0) {
    const std::string failure = steps_.report_failure(step_name, status);
    try {
      check_link_inputs(runs, start, true);
    } catch (const std::runtime_error &cause) {
      throw std::runtime_error(std::format("{}; {}", failure, cause.what()));
    }
    throw std::runtime_error(failure);
  }
  check_compilations(runs, has_built_);
  check_earlier_outputs(runs);
  check_link_inputs(runs, start, false);
  earlier_outputs_.clear();
  record_outputs(runs, true);
  has_built_ = true;
  return runs;
}

void tree_builder::run_training(const std::string &step_name, const std::string &script) {
  const int status = steps_.run_step(step_name, make_shell_command(script));
  const std::vector<compiler_run> runs = hook_.read_runs();
  throw_if_refused(runs);
  if (status != 0)
    throw std::runtime_error(steps_.report_failure(step_name, status));
  record_outputs(runs, false);
}

void tree_builder::resume_build(const std::vector<compiler_run> &runs,
                                const std::vector<std::string> &flags) {
  hook_.inject_flags(flags);
  record_outputs(runs, true);
  has_built_ = true;
}

void tree_builder::record_outputs(const std::vector<compiler_run> &runs, bool is_from_build) {
  for (const fs::path &path : collect_outputs(runs))
    earlier_outputs_.try_emplace(path, earlier_output{is_from_build && !is_temporary_file(path)});
}

// A file that was removed and is not rebuilt shows that a stamp file survived cleaning.
void tree_builder::check_earlier_outputs(const std::vector<compiler_run> &runs) const {
  const std::set<fs::path> outputs = collect_outputs(runs);
  std::set<fs::path> from_build, from_training;
  for (const auto &[path, output] : earlier_outputs_) {
    if (outputs.contains(path) || get_modification_time(path) != output.time_after_cleaning)
      continue;
    if (output.is_from_build)
      from_build.insert(path);
    else if (output.time_after_cleaning)
      from_training.insert(path);
  }
  if (!from_build.empty())
    throw make_cleaning_error("these outputs of the previous build were not rebuilt: " +
                              format_paths(from_build));
  if (!from_training.empty())
    print_warning("these files from training are still instrumented: " +
                  format_paths(from_training));
}

// With --clean, an older library without instrumentation is taken to be kept on purpose.
void tree_builder::check_link_inputs(const std::vector<compiler_run> &runs,
                                     fs::file_time_type build_start, bool has_failed) const {
  std::set<fs::path> checked = collect_outputs(runs), instrumented, unoptimized;
  for (const compiler_run &run : runs)
    for (const fs::path &input : run.link_inputs) {
      if (!checked.insert(input).second || !is_inside(input, fs::current_path()) ||
          get_modification_time(input).value_or(build_start) >= build_start)
        continue;
      const std::string content = read_file(input).value_or("");
      // LTO objects and GCC's own have gcov's symbols; all others have our section of counters.
      if (content.contains("__gcov") || content.contains("callheat_counter_words"))
        instrumented.insert(input);
      else if (!has_failed && !has_built_ && content.contains("GCC: (") &&
               content.contains(") " + hook_.get_compiler().version))
        unoptimized.insert(input);
    }
  if (!instrumented.empty())
    throw make_cleaning_error("the build links instrumented files from an earlier one: " +
                              format_paths(instrumented));
  if (unoptimized.empty())
    return;
  const std::string symptom =
      "the build links files that were compiled earlier, without callheat: " +
      format_paths(unoptimized);
  if (!request_.clean_script)
    throw make_cleaning_error(symptom);
  print_warning(symptom);
}

}  // namespace callheat
