// Builds one tree several times, and checks that no build keeps a file from the one before.
#pragma once

#include "tool/build/build-request.h"
#include "tool/build/step.h"
#include "tool/hook/compiler-hook.h"

namespace callheat {

class tree_builder {
public:
  tree_builder(const build_request &request, const compiler_hook &hook, const step_runner &steps)
      : request_(request), hook_(hook), steps_(steps) {}

  // Runs the clean command. Without --clean, also removes the earlier builds' compiler outputs.
  void clean_tree();

  // Runs the build command with `flags`, and returns its compiler runs. Throws if it fails, if it
  // compiles nothing, or if cleaning was incomplete.
  std::vector<compiler_run> build_tree(const std::string &step_name,
                                       const std::vector<std::string> &flags);

  // Runs `script` with the flags of the last build, as it may compile test programs.
  void run_training(const std::string &step_name, const std::string &script);

  // Takes `runs` for those of a build with `flags` that an earlier process made.
  void resume_build(const std::vector<compiler_run> &runs, const std::vector<std::string> &flags);

private:
  struct earlier_output {
    bool is_from_build = false;  // Rather than from training.
    std::optional<fs::file_time_type> time_after_cleaning;
  };

  void record_outputs(const std::vector<compiler_run> &, bool is_from_build);
  void check_earlier_outputs(const std::vector<compiler_run> &) const;
  void check_link_inputs(const std::vector<compiler_run> &, fs::file_time_type build_start,
                         bool has_failed) const;

  const build_request &request_;
  const compiler_hook &hook_;
  const step_runner &steps_;
  bool has_built_ = false;
  std::map<fs::path, earlier_output> earlier_outputs_;
};

// Throws the error of the first run that the compiler wrapper refused, if there is one.
void throw_if_refused(const std::vector<compiler_run> &);

// The time that a file written now would get. The kernel's clock for files lags the system clock.
fs::file_time_type get_file_clock_time();

}  // namespace callheat
