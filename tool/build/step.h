// Runs the steps of a build cycle, and reports their progress on standard error.
#pragma once

#include "core/support/files.h"

#include <functional>
#include <string>
#include <vector>

namespace callheat {

// The words that have the shell run `script`.
std::vector<std::string> make_shell_command(const std::string &script);

class step_runner {
public:
  // Output goes to NAME.log in `log_directory`, or to standard error if that is empty. Error
  // messages name `final_log_directory`, to which the caller moves the logs.
  explicit step_runner(fs::path log_directory = {}, fs::path final_log_directory = {})
      : log_directory_(std::move(log_directory)),
        final_log_directory_(std::move(final_log_directory)) {}

  // Returns the command's status. Throws after an interrupt.
  int run_step(const std::string &name, const std::vector<std::string> &command) const;

  // Also throws if the command fails.
  void require_step(const std::string &name, const std::vector<std::string> &command) const;

  // Prints the end of the step's log, and returns a message about its exit status.
  std::string report_failure(const std::string &name, int status) const;

  fs::path get_log_path(const std::string &name) const;

private:
  fs::path log_directory_;
  fs::path final_log_directory_;
};

void throw_if_interrupted();

}  // namespace callheat
