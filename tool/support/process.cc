#include "tool/support/process.h"

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <format>
#include <spawn.h>
#include <sys/wait.h>
#include <system_error>
#include <unistd.h>

namespace callheat {
namespace {

constexpr int cannot_run_status = 127;

volatile std::sig_atomic_t interrupt_seen = 0;
volatile std::sig_atomic_t running_group = 0;

// A second interrupt ends a command that ignored the first.
void forward_interrupt(int) {
  const int saved_errno = errno;
  if (running_group)
    kill(-running_group, interrupt_seen ? SIGKILL : SIGTERM);
  interrupt_seen = 1;
  errno = saved_errno;
}

std::vector<char *> make_argument_vector(const std::vector<std::string> &command) {
  std::vector<char *> words;
  for (const std::string &word : command)
    words.push_back(const_cast<char *>(word.c_str()));
  words.push_back(nullptr);
  return words;
}

result<pid_t> spawn_process(const std::vector<std::string> &command, int output, short flags) {
  if (command.empty())
    return make_failure("cannot run an empty command");
  const std::vector<char *> words = make_argument_vector(command);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, flags);
  pid_t child = 0;
  const int error = posix_spawnp(&child, words[0], &actions, &attributes, words.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error)
    return make_failure(std::format("cannot run {}: {}", command[0], std::strerror(error)));
  return child;
}

int wait_for_exit(pid_t child) {
  int status = 0;
  while (waitpid(child, &status, 0) < 0)
    if (errno != EINTR)
      return cannot_run_status;
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

std::string read_to_end(int input) {
  std::string text;
  char buffer[4096];
  for (;;) {
    const ssize_t size = read(input, buffer, sizeof buffer);
    if (size > 0)
      text.append(buffer, static_cast<std::size_t>(size));
    else if (size == 0 || errno != EINTR)
      return text;
  }
}

}  // namespace

process_result run_and_capture(const std::vector<std::string> &command) {
  int pipe_ends[2];
  if (pipe2(pipe_ends, O_CLOEXEC) != 0)
    return {cannot_run_status, std::format("cannot make a pipe: {}\n", std::strerror(errno))};
  const result<pid_t> child = spawn_process(command, pipe_ends[1], 0);
  close(pipe_ends[1]);
  std::string output = read_to_end(pipe_ends[0]);
  close(pipe_ends[0]);
  if (!child)
    return {cannot_run_status, child.error().message + '\n'};
  return {wait_for_exit(*child), std::move(output)};
}

int run_logged(const std::vector<std::string> &command, const fs::path &log) {
  const int output = log.empty()
                         ? fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 3)
                         : open(log.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
  if (output < 0)
    throw std::system_error(errno, std::generic_category(), "cannot write " + log.string());
  const result<pid_t> child = spawn_process(command, output, POSIX_SPAWN_SETSID);
  if (!child)
    dprintf(output, "%s\n", child.error().message.c_str());
  close(output);
  if (!child)
    return cannot_run_status;
  running_group = *child;
  if (interrupt_seen)
    kill(-*child, SIGTERM);
  const int status = wait_for_exit(*child);
  running_group = 0;
  return status;
}

void catch_interrupts() {
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) {
    struct sigaction action = {};
    sigaction(number, nullptr, &action);
    // Under nohup, for one, the caller has asked for the signal to be ignored.
    if (action.sa_handler == SIG_IGN)
      continue;
    action.sa_handler = forward_interrupt;
    action.sa_flags = SA_RESTART;
    sigaction(number, &action, nullptr);
  }
}

bool was_interrupted() { return interrupt_seen; }

void execute_program(const fs::path &program, const std::vector<std::string> &command) {
  execv(program.c_str(), make_argument_vector(command).data());
  throw std::system_error(errno, std::generic_category(), "cannot run " + program.string());
}

std::string quote_for_shell(std::string_view text) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) || std::string_view("%+,-./:=@_").contains(c);
  };
  if (!text.empty() && std::ranges::all_of(text, is_plain))
    return std::string(text);
  std::string quoted = "'";
  for (const char c : text)
    quoted += c == '\'' ? "'\\''" : std::string(1, c);
  return quoted + '\'';
}

std::string join_for_shell(const std::vector<std::string> &command) {
  std::string line;
  for (const std::string &word : command)
    line += (line.empty() ? "" : " ") + quote_for_shell(word);
  return line;
}

}  // namespace callheat
