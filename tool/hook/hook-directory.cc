#include "tool/hook/hook-directory.h"

#include "core/profile/profile-directory.h"
#include "core/support/record-json.h"
#include "tool/support/errors.h"

#include <fcntl.h>
#include <fstream>
#include <unistd.h>

namespace callheat {
namespace {

constexpr char configuration_name[] = "configuration";

}  // namespace

void hook_directory::reset() const {
  fs::create_directories(path_);
  fs::remove(path_ / configuration_name);
  fs::remove(get_runs_file());
  for (const fs::path &log : list_files(get_log_directory(), ".json"))
    fs::remove(log);
}

void hook_directory::write_configuration(const hook_configuration &configuration) const {
  unwrap_result(replace_file(path_ / configuration_name, format_json(configuration)));
}

std::optional<hook_configuration> hook_directory::read_configuration() const {
  const result<std::string> text = read_file(path_ / configuration_name);
  if (!text)
    return std::nullopt;
  return unwrap_result(parse_record<hook_configuration>(*text));
}

void append_compiler_run(const fs::path &runs_file, const compiler_run &run) {
  const std::string line = format_json(run) + '\n';
  const int file = open(runs_file.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
  if (file < 0 || write(file, line.data(), line.size()) != std::ssize(line))
    throw std::system_error(errno, std::generic_category(), "cannot write " + runs_file.string());
  close(file);
}

std::vector<compiler_run> read_compiler_runs(const fs::path &runs_file) {
  std::vector<compiler_run> runs;
  std::ifstream stream(runs_file);
  // A process that is still running may be writing the last line.
  for (std::string line; std::getline(stream, line);)
    if (result<compiler_run> run = parse_record<compiler_run>(line))
      runs.push_back(std::move(*run));
  return runs;
}

}  // namespace callheat
