// Gets flags into every run of the compiler, without the build's cooperation.
//
// LD_AUDIT loads a small library into each process of the build. In a GCC driver it executes the
// compiler wrapper, which adds the flags. So they arrive however the build names the compiler and
// whatever it does to CFLAGS, and a configured tree stores no wrapper, flag or search path.
#pragma once

#include "tool/hook/hook-directory.h"

#include <map>

namespace callheat {

// The variables that enable the hook in `directory`, and that bypass compiler caches.
std::map<std::string, std::string> get_hook_environment(const fs::path &directory);

class compiler_hook {
public:
  compiler_hook(const compiler &, const fs::path &directory);

  // Appends `flags` to every compile and link of this process's children. This function and the
  // next two discard the records of earlier runs.
  void inject_flags(const std::vector<std::string> &flags) const;
  // Puts callheat in the place of the build's own -fprofile-generate and -fprofile-use.
  void adopt_flags(const std::vector<std::string> &generate_flags, const adoption_settings &) const;
  void disable_injection() const { directory_.reset(); }

  std::vector<compiler_run> read_runs() const {
    return read_compiler_runs(directory_.get_runs_file());
  }
  fs::path get_log_directory() const { return directory_.get_log_directory(); }
  const compiler &get_compiler() const { return compiler_; }

private:
  void enable_injection(const hook_configuration &) const;

  compiler compiler_;
  std::string machine_;
  hook_directory directory_;
};

}  // namespace callheat
