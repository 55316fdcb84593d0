#include "tool/support/installation.h"

#include "tool/support/process.h"

#include <cstdlib>
#include <format>
#include <iterator>
#include <sstream>

namespace callheat {

compiler find_compiler() {
  constexpr int min_major = 16;
  const char *variable = std::getenv("CC");
  const std::string text = variable && *variable ? variable : "gcc";
  std::istringstream words(text);
  compiler found{{std::istream_iterator<std::string>(words), {}}, "", 0};
  if (std::error_code error; found.command.empty() || fs::is_regular_file(text, error))
    found.command = {text};

  found.version = query_compiler(found.command, "-dumpfullversion");
  found.major = std::atoi(found.version.c_str());
  const bool is_gcc = found.major && found.version.find_first_not_of("0123456789.") == text.npos;
  if (!is_gcc || found.major < min_major)
    throw std::runtime_error(
        std::format("'{}' {}; callheat requires GCC {} or later: set CC to such a compiler", text,
                    is_gcc ? "is GCC " + found.version : "cannot be run or is not GCC", min_major));
  return found;
}

std::string query_compiler(std::vector<std::string> command, const std::string &option) {
  command.push_back(option);
  const process_result query = run_and_capture(command);
  return query.status == 0 ? query.output.substr(0, query.output.find('\n')) : "";
}

fs::path get_tool_path() { return fs::canonical("/proc/self/exe"); }

fs::path get_library_directory() {
  return get_tool_path().parent_path().parent_path() / "lib/callheat";
}

fs::path find_plugin(const compiler &gcc) {
  fs::path plugin = get_library_directory() / ("gcc-" + gcc.version) / "callheat.so";
  if (!fs::exists(plugin))
    throw std::runtime_error(
        std::format("there is no plugin for GCC {}; in callheat's sources, run: make TARGET_GCC={}",
                    gcc.version, quote_for_shell(gcc.command.back())));
  return plugin;
}

}  // namespace callheat
