#include "tool/build/cycle.h"

#include "core/profile/profile-directory.h"
#include "core/support/probe-paths.h"
#include "tool/build/build-summary.h"
#include "tool/build/measure.h"
#include "tool/build/packages.h"
#include "tool/build/tree-builder.h"
#include "tool/build/workspace.h"
#include "tool/specs/specs.h"
#include "tool/support/errors.h"
#include "tool/support/process.h"
#include "tool/support/profile-input.h"
#include "tool/support/temporary-directory.h"

#include <algorithm>
#include <cstdlib>
#include <format>
#include <fstream>
#include <ranges>

namespace callheat {
namespace {

using run_list = std::vector<compiler_run>;

// Whether the profile is to come from the programs that the build command itself runs.
bool trains_on_build(const std::string &script) {
  return script == ":" || script == "true" || script == "/bin/true" || script == "/usr/bin/true";
}

// A unit's index names the files of its sites; one without any site is no sign of training either.
bool has_non_probe_counts(const fs::path &profile) {
  const auto is_probe_unit = [](const fs::path &unit) {
    const result<unit_index> index = read_unit_text(unit).and_then(parse_unit_index);
    return index && (index->files.empty() || std::ranges::any_of(index->files, is_probe_path));
  };
  return has_counts(profile) && !std::ranges::all_of(list_unit_files(profile), is_probe_unit);
}

// The runtime says this on its own standard error, as when it runs as another user.
void warn_of_unrecorded_runs(const fs::path &log) {
  constexpr std::string_view prefix = "callheat: ";
  std::ifstream stream(log);
  for (std::string line; std::getline(stream, line);)
    if (const std::size_t start = line.find("callheat: cannot add this run"); start != line.npos)
      return print_warning("in training: " + line.substr(start + prefix.size()));
}

// Sets an environment variable for the length of a scope.
class scoped_variable {
public:
  scoped_variable(const char *name, const char *value) : name_(name) {
    if (const char *old_value = std::getenv(name))
      old_value_ = old_value;
    setenv(name, value, 1);
  }
  scoped_variable(const scoped_variable &) = delete;
  scoped_variable &operator=(const scoped_variable &) = delete;
  ~scoped_variable() { old_value_ ? setenv(name_, old_value_->c_str(), 1) : unsetenv(name_); }

private:
  const char *name_;
  std::optional<std::string> old_value_;
};

std::vector<std::string> get_flags(const build_request &request, stage phase,
                                   const fs::path &profile, const compiler_hook &hook) {
  return write_specs({.phase = phase,
                      .profile = profile,
                      .heap = request.heap,
                      .settings = request.settings,
                      .log_directory = hook.get_log_directory()},
                     hook.get_compiler());
}

// The builds that `callheat build` makes, with or without training.
class build_session {
public:
  build_session(const build_request &request, const fs::path &work_directory, step_runner steps)
      : request_(request), work_directory_(work_directory), steps_(std::move(steps)),
        hook_(find_compiler(),
              request.hook_directory.empty() ? work_directory / "hook" : request.hook_directory),
        builder_(request, hook_, steps_) {}

  const compiler_hook &get_hook() const { return hook_; }
  const step_runner &get_steps() const { return steps_; }
  tree_builder &get_builder() { return builder_; }
  package_tracker &get_packages() { return packages_; }

  run_list build_instrumented(const std::string &step_name, const std::vector<std::string> &flags) {
    // An instrumented library exports symbols of the runtimes, which no symbols file lists.
    const scoped_variable symbols_check("DPKG_GENSYMBOLS_CHECK_LEVEL", "0");
    return clean_and_build(step_name, flags);
  }

  // Returns the summary. With --measure, the build with GCC's own PGO comes first.
  std::string build_optimized(const fs::path &profile) {
    const std::vector<std::string> flags = get_flags(request_, stage::use, profile, hook_);
    if (request_.measure_script)
      build_stock();
    const run_list runs = clean_and_build("optimize", flags);
    std::string summary =
        summarize_build(profile, hook_.get_log_directory(), runs, request_.min_match_percent);
    packages_.remove_quarantined_packages();
    if (request_.measure_script)
      optimized_binaries_ = take_snapshot(runs, build_start_, work_directory_ / "optimized");
    return summary;
  }

  // Stores the decisions for `report`, and measures. Returns the measurement's line, if any.
  std::string finish_build() const {
    store_latest_log(request_.profile, hook_.get_log_directory(), std::nullopt);
    if (!request_.measure_script)
      return "";
    const measurement measured =
        measure_builds(*request_.measure_script, stock_binaries_, optimized_binaries_, steps_);
    store_latest_log(request_.profile, hook_.get_log_directory(), measured);
    return format_measurement(measured);
  }

  // After a failure: no later command gets flags, and no suspect package keeps its name.
  void abandon_build() const {
    hook_.disable_injection();
    packages_.quarantine_packages();
    packages_.warn_of_quarantined_packages();
  }

private:
  run_list clean_and_build(const std::string &step_name, const std::vector<std::string> &flags) {
    packages_.quarantine_packages();
    builder_.clean_tree();
    build_start_ = get_file_clock_time();
    const auto collect_packages = [&] {
      packages_.collect_packages(steps_.get_log_path(step_name), build_start_);
    };
    try {
      run_list runs = builder_.build_tree(step_name, flags);
      collect_packages();
      return runs;
    } catch (const std::exception &) {
      collect_packages();
      throw;
    }
  }

  // Without --train, GCC's own PGO trains on the measured command.
  void build_stock() {
    const std::string directory = work_directory_ / "stock-profile";
    const std::string script = request_.train_script.value_or(*request_.measure_script);
    const scoped_variable gcov_prefix("GCOV_PREFIX", ""), gcov_strip("GCOV_PREFIX_STRIP", "0");
    build_instrumented("stock-instrument", {"-fprofile-generate=" + directory});
    if (!trains_on_build(script)) {
      fs::remove_all(directory);
      builder_.run_training("stock-train", script);
    }
    if (!is_plain_gcov_profile(directory))
      throw std::runtime_error("--measure: training left no profile for GCC's own PGO, which "
                               "requires programs of this build to exit normally");
    const run_list runs =
        clean_and_build("stock-optimize", {"-fprofile-use=" + directory, "-fprofile-correction",
                                           "-Wno-missing-profile", "-Wno-error=coverage-mismatch"});
    stock_binaries_ = take_snapshot(runs, build_start_, work_directory_ / "stock");
  }

  const build_request &request_;
  const fs::path work_directory_;
  const step_runner steps_;
  const compiler_hook hook_;
  tree_builder builder_;
  package_tracker packages_;
  fs::file_time_type build_start_;
  binary_snapshot stock_binaries_;
  binary_snapshot optimized_binaries_;
};

// The earlier profile stays, if there is one. Either way the new one is packed among the logs.
void keep_trained_profile(const workspace &space) {
  const fs::path packed = space.get_final_log_directory() / resume_profile_name;
  unwrap_result(replace_file(space.get_log_directory() / resume_profile_name,
                             pack_profile(space.get_profile_directory())));
  if (!has_counts(space.get_backup_directory()))
    space.publish_profile();
  print_progress(std::format("the new profile is kept in {}", packed.string()));
}

class training_cycle {
public:
  explicit training_cycle(const build_request &request)
      : request_(request), space_(request.profile),
        session_(request, space_.get_path("builds"),
                 step_runner(space_.get_log_directory(), space_.get_final_log_directory())) {}

  std::string run_steps() {
    const std::vector<std::string> flags =
        get_flags(request_, stage::generate, space_.get_profile_directory(), session_.get_hook());
    if (request_.resume)
      load_resume_state(flags);
    std::string summary;
    try {
      if (!request_.resume)
        instrument_tree(flags);
      if (!is_trained_)
        train_programs();
      summary = session_.build_optimized(space_.get_profile_directory());
    } catch (const std::exception &) {
      handle_failure();
      throw;
    }
    space_.publish_profile();
    return summary + session_.finish_build();
  }

private:
  void instrument_tree(const std::vector<std::string> &flags) {
    instrumented_runs_ = session_.build_instrumented("instrument", flags);
    if (const std::string notice = describe_disabled_transforms(instrumented_runs_);
        !notice.empty())
      print_warning(notice);
  }

  void train_programs() {
    const bool build_ran_programs = has_non_probe_counts(space_.get_profile_directory());
    if (trains_on_build(*request_.train_script)) {
      warn_of_unrecorded_runs(session_.get_steps().get_log_path("instrument"));
      if (!build_ran_programs)
        throw std::runtime_error("training left no profile: the build ran none of the programs it "
                                 "compiled; name a command that does with --train");
      print_progress("train: on the programs that the build ran");
    } else {
      space_.discard_counts();
      session_.get_builder().run_training("train", *request_.train_script);
      warn_of_unrecorded_runs(session_.get_steps().get_log_path("train"));
      if (!has_counts(space_.get_profile_directory()))
        throw std::runtime_error(std::format(
            "training left no profile: --train ran no program of this build{}",
            build_ran_programs ? "\n  The build itself ran some; `--train true` uses those runs."
                               : ""));
    }
    is_trained_ = true;
  }

  void load_resume_state(const std::vector<std::string> &flags) {
    const fs::path directory = space_.get_final_log_directory();
    instrumented_runs_ = read_compiler_runs(directory / resume_runs_name);
    if (instrumented_runs_.empty())
      throw std::runtime_error(
          std::format("--resume: {} records no cycle that failed after its instrumented build",
                      request_.profile.string()));
    session_.get_builder().resume_build(instrumented_runs_, flags);
    session_.get_packages().load_list(directory / resume_packages_name);
    const fs::path packed = directory / resume_profile_name;
    is_trained_ = fs::exists(packed);
    if (is_trained_)
      unpack_profile(read_packed_profile(packed), packed, space_.get_profile_directory());
    else
      session_.get_packages().restore_packages();
  }

  void handle_failure() {
    const bool has_compiled =
        !instrumented_runs_.empty() || !session_.get_hook().read_runs().empty();
    session_.abandon_build();
    if (has_compiled)
      print_warning("what was built may be instrumented; clean the tree before a plain build");
    if (instrumented_runs_.empty())
      return;
    for (const compiler_run &run : instrumented_runs_)
      append_compiler_run(space_.get_log_directory() / resume_runs_name, run);
    session_.get_packages().save_list(space_.get_log_directory() / resume_packages_name);
    if (is_trained_)
      keep_trained_profile(space_);
    print_progress(std::format("add --resume to continue without {} again",
                               is_trained_ ? "instrumenting or training" : "instrumenting"));
  }

  const build_request &request_;
  workspace space_;
  build_session session_;
  run_list instrumented_runs_;
  bool is_trained_ = false;
};

// Returns the runs that got the profile.
run_list check_adopted_runs(const run_list &runs) {
  const auto select_runs = [&](run_kind kind) {
    return runs | std::views::filter([kind](const compiler_run &run) {
             return run.kind == kind && run.compiles;
           }) |
           std::ranges::to<run_list>();
  };
  if (run_list optimized = select_runs(run_kind::use_adopted); !optimized.empty())
    return optimized;
  throw std::runtime_error(
      select_runs(run_kind::flags_added).empty()
          ? "the build ran $CC with neither -fprofile-generate nor -fprofile-use\n"
            "  If it has no PGO steps of its own, use `callheat build`.\n"
            "  If the tree was up to date, clean it first.\n"
            "  If the build uses another GCC, name that one in $CC."
          : "the build compiled with -fprofile-generate but never with -fprofile-use, so what it "
            "built is instrumented; BUILD must include the training and the optimized build");
}

}  // namespace

std::string run_training_cycle(const build_request &request) {
  return training_cycle(request).run_steps();
}

std::string run_optimized_build(const build_request &request) {
  if (!fs::exists(request.profile))
    throw std::runtime_error(
        std::format("{}: no such profile; give --train to create it", request.profile.string()));
  read_nonempty_profile(request.profile);
  const temporary_directory work_directory(fs::absolute(fs::temp_directory_path()));
  // The clean step may remove a profile that is in the tree.
  const fs::path profile = work_directory / "profile";
  unwrap_result(replace_file(profile, fs::is_directory(request.profile)
                                          ? pack_profile(request.profile)
                                          : read_packed_profile(request.profile)));
  build_session session(request, work_directory.get_path(), step_runner());
  std::string summary;
  try {
    summary = session.build_optimized(profile);
  } catch (const std::exception &) {
    session.abandon_build();
    throw;
  }
  return summary + session.finish_build();
}

std::string run_adopted_build(const build_request &request) {
  const workspace space(request.profile);
  const compiler_hook hook(find_compiler(), space.get_path("hook"));
  const fs::path new_profile = space.get_profile_directory();
  // The build may move its .gcda files, or have rules that depend on them.
  build_request training_request = request;
  training_request.settings.emplace_back("keep-gcda=on");
  hook.adopt_flags(get_flags(training_request, stage::generate, new_profile, hook),
                   {new_profile, space.get_backup_directory(), request.heap, request.settings});
  const step_runner steps;
  const int status = steps.run_step("build", request.build_command);
  const run_list runs = hook.read_runs();
  // Once the build has used the new profile, a second run may skip training and need it again.
  const bool is_trained = has_counts(new_profile) &&
                          std::ranges::contains(runs, run_kind::use_adopted, &compiler_run::kind);
  if (is_trained)
    space.publish_profile();
  throw_if_refused(runs);
  if (status != 0)
    throw std::runtime_error(steps.report_failure("build", status));
  std::string summary = summarize_build(is_trained ? new_profile : space.get_backup_directory(),
                                        hook.get_log_directory(), check_adopted_runs(runs),
                                        request.min_match_percent);
  store_latest_log(request.profile, hook.get_log_directory(), std::nullopt);
  return summary;
}

}  // namespace callheat
