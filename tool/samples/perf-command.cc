#include "tool/samples/perf-command.h"

#include "core/samples/text-lines.h"
#include "tool/support/errors.h"
#include "tool/support/process.h"
#include "tool/support/temporary-directory.h"

#include <sys/wait.h>

#include <cstdio>
#include <format>
#include <functional>
#include <memory>

namespace callheat {
namespace {

constexpr int command_not_found_status = 127;

// Passes each line of the standard output of `perf ARGUMENTS` to `add_line`.
result<> run_perf(const std::vector<std::string> &arguments,
                  const std::function<result<>(std::string_view)> &add_line) {
  const temporary_directory directory;
  const fs::path error_log = directory / "errors";
  const std::string command = std::format("exec perf {} </dev/null 2>{}", join_for_shell(arguments),
                                          quote_for_shell(error_log.string()));
  // NOLINTNEXTLINE(bugprone-command-processor): each word is quoted.
  std::FILE *const output = popen(command.c_str(), "re");
  if (!output)
    return make_failure("cannot start perf: " + std::generic_category().message(errno));
  result<> outcome;
  char *line = nullptr;
  std::size_t capacity = 0;
  for (ssize_t size = 0; outcome && (size = getline(&line, &capacity, output)) > 0;) {
    std::string_view text(line, static_cast<std::size_t>(size));
    text.remove_suffix(text.ends_with('\n'));
    outcome = add_line(text);
  }
  std::free(line);
  const int status = pclose(output);
  if (!outcome || status == 0)
    return outcome;
  if (WIFEXITED(status) && WEXITSTATUS(status) == command_not_found_status)
    return make_failure("reading it needs the command 'perf'; install it (linux-perf on Debian)");
  std::string errors = read_file(error_log).value_or("");
  errors.erase(errors.find_last_not_of('\n') + 1);
  return make_failure(std::format("'perf {}' failed: {}", arguments.front(),
                                  errors.empty() ? "the file is truncated or corrupt" : errors));
}

}  // namespace

perf_recording read_perf_data(const fs::path &path, const std::string &origin) {
  const std::string input = "--input=" + fs::absolute(path).string();
  perf_script_parser parser;
  if (const result<> parsed =
          run_perf({"script", input, "--hide-call-graph", "--fields=pid,ip,brstack",
                    "--show-mmap-events", "--show-task-events"},
                   [&](std::string_view line) { return parser.add_line(line); });
      !parsed)
    throw std::runtime_error(origin + ": " + parsed.error().message);
  perf_recording recording = parser.take_recording();

  // Each line is "BUILD_ID PATH". perf fails if it recorded none, which leaves matching by path.
  std::map<std::string, std::string, std::less<>> build_ids;
  const result<> listed = run_perf({"buildid-list", input}, [&](std::string_view line) {
    const std::string_view build_id = line.substr(0, line.find(' '));
    build_ids.emplace(trim_blanks(line.substr(build_id.size())), build_id);
    return result<>();
  });
  for (recorded_file &file : recording.files)
    if (const auto found = build_ids.find(file.path);
        listed && found != build_ids.end() && file.build_id.empty())
      file.build_id = found->second;
  return recording;
}

}  // namespace callheat
