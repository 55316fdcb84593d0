#include "tool/build/step.h"

#include "tool/support/errors.h"
#include "tool/support/process.h"

#include <chrono>
#include <deque>
#include <format>
#include <fstream>
#include <future>

namespace callheat {
namespace {

constexpr std::size_t log_tail_line_count = 20;
constexpr std::chrono::seconds min_reported_duration{2};
constexpr std::chrono::seconds progress_interval{15};
constexpr std::size_t max_progress_columns = 80;

std::string format_command(const std::vector<std::string> &command) {
  return command == make_shell_command(command.back()) ? command.back() : join_for_shell(command);
}

std::deque<std::string> read_log_tail(const fs::path &log, std::size_t line_count) {
  constexpr std::streamoff max_tail_bytes = 64 << 10;
  std::ifstream stream(log, std::ios::ate);
  stream.seekg(std::max<std::streamoff>(stream.tellg() - max_tail_bytes, 0));
  std::deque<std::string> lines;
  for (std::string line; std::getline(stream, line);) {
    lines.push_back(line);
    if (lines.size() > line_count)
      lines.pop_front();
  }
  return lines;
}

std::string format_last_log_line(const fs::path &log) {
  const std::deque<std::string> tail = read_log_tail(log, 1);
  std::string line = tail.empty() ? "" : " | " + tail.back().substr(0, max_progress_columns);
  std::erase_if(line, [](unsigned char byte) { return std::iscntrl(byte); });
  return line;
}

}  // namespace

std::vector<std::string> make_shell_command(const std::string &script) {
  return {"/bin/sh", "-c", script};
}

void throw_if_interrupted() {
  if (was_interrupted())
    throw std::runtime_error("interrupted");
}

fs::path step_runner::get_log_path(const std::string &name) const {
  return log_directory_.empty() ? fs::path() : log_directory_ / (name + ".log");
}

int step_runner::run_step(const std::string &name, const std::vector<std::string> &command) const {
  throw_if_interrupted();
  const fs::path log = get_log_path(name);
  if (!log.empty() && !fs::exists(log) && fs::is_empty(log_directory_))
    print_progress(std::format("logs are in {} until the end", log_directory_.string()));
  print_progress(std::format("{}: {}", name, format_command(command)));
  const auto start = std::chrono::steady_clock::now();
  const auto get_elapsed = [start] {
    return std::chrono::round<std::chrono::seconds>(std::chrono::steady_clock::now() - start);
  };
  std::future<int> status = std::async(std::launch::async, run_logged, command, log);
  while (status.wait_for(progress_interval) == std::future_status::timeout)
    if (!log.empty())
      print_progress(
          std::format("{}: {} s{}", name, get_elapsed().count(), format_last_log_line(log)));
  throw_if_interrupted();
  if (get_elapsed() >= min_reported_duration)
    print_progress(std::format("{}: took {} s", name, get_elapsed().count()));
  return status.get();
}

std::string step_runner::report_failure(const std::string &name, int status) const {
  std::string message = std::format("the {} step failed with status {}", name, status);
  if (log_directory_.empty())
    return message;
  for (const std::string &line : read_log_tail(get_log_path(name), log_tail_line_count))
    std::cerr << "  | " << line << '\n';
  return std::format("{}; its log is {}.log", message, (final_log_directory_ / name).string());
}

void step_runner::require_step(const std::string &name,
                               const std::vector<std::string> &command) const {
  if (const int status = run_step(name, command); status != 0)
    throw std::runtime_error(report_failure(name, status));
}

}  // namespace callheat
