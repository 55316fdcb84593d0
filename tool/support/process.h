// Child processes. Commands are lists of words and never pass through a shell.
#pragma once

#include "core/support/files.h"

#include <string>
#include <string_view>
#include <vector>

namespace callheat {

struct process_result {
  int status;          // As in a shell: 127 if the command cannot run, 128 + N after signal N.
  std::string output;  // Standard output and standard error, interleaved.
};

// Runs the command to its end, with standard input from /dev/null.
process_result run_and_capture(const std::vector<std::string> &command);

// The same, with the output appended to `log`, or sent to standard error if that is empty. Returns
// the status. The command gets its own session, so that an interrupt reaches all its processes.
int run_logged(const std::vector<std::string> &command, const fs::path &log);

// From now on SIGINT, SIGTERM, SIGHUP and SIGQUIT end the command in run_logged, not this process.
void catch_interrupts();

// Whether one of those signals has arrived.
bool was_interrupted();

// Replaces this process with `program`. `command` is its whole argument vector.
[[noreturn]] void execute_program(const fs::path &program, const std::vector<std::string> &command);

// The text as one shell word; unchanged if it needs no quotes.
std::string quote_for_shell(std::string_view);

// The command as it would be typed.
std::string join_for_shell(const std::vector<std::string> &command);

}  // namespace callheat
