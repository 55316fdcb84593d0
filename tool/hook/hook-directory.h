// The files through which the tool instructs the compiler wrapper, and the wrapper reports back.
#pragma once

#include "tool/support/installation.h"

#include <optional>

namespace callheat {

constexpr char hook_directory_variable[] = "CALLHEAT_HOOK_DIRECTORY";

// For `callheat adopt`: the arguments of `flags use`, which the wrapper runs after training.
struct adoption_settings {
  std::string training_profile;
  std::string existing_profile;  // For a build that instruments nothing.
  bool heap = false;
  std::vector<std::string> settings;
  CALLHEAT_FIELDS(training_profile, existing_profile, heap, settings)
};

struct hook_configuration {
  compiler gcc;
  std::string machine;  // From -dumpmachine.
  // For every command or, when adopting, for those that have -fprofile-generate.
  std::vector<std::string> flags;
  bool is_adopting = false;
  adoption_settings adoption;
  CALLHEAT_FIELDS(gcc, machine, flags, is_adopting, adoption)
};

enum class run_kind {
  flags_added,     // It got hook_configuration::flags.
  use_adopted,     // It got callheat's flags in place of -fprofile-use.
  other_compiler,  // It ran unchanged; `detail` names the compiler.
  refused,         // The wrapper failed it; `detail` is the error message.
};

// One run of a driver that compiled or linked, other than a probe.
struct compiler_run {
  run_kind kind = run_kind::flags_added;
  std::string detail;
  bool compiles = false;
  bool links = false;
  std::string optimization_option;
  std::vector<fs::path> outputs;
  std::vector<fs::path> link_inputs;
  CALLHEAT_FIELDS(kind, detail, compiles, links, optimization_option, outputs, link_inputs)
};

class hook_directory {
public:
  explicit hook_directory(fs::path path) : path_(std::move(path)) {}

  // Removes the configuration and all records. The wrapper then changes no command.
  void reset() const;

  void write_configuration(const hook_configuration &) const;
  std::optional<hook_configuration> read_configuration() const;

  fs::path get_runs_file() const { return path_ / "compiler-runs"; }
  fs::path get_log_directory() const { return path_ / "decisions"; }
  const fs::path &get_path() const { return path_; }

private:
  fs::path path_;
};

// A runs file has one line of JSON for each run. Appending is atomic.
void append_compiler_run(const fs::path &runs_file, const compiler_run &);
std::vector<compiler_run> read_compiler_runs(const fs::path &runs_file);

}  // namespace callheat
