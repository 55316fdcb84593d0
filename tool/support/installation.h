// Where callheat's own files are, and which of them fit a compiler.
#pragma once

#include "core/support/files.h"
#include "core/support/record.h"

#include <string>
#include <vector>

namespace callheat {

struct compiler {
  std::vector<std::string> command;  // Such as {"ccache", "gcc"}.
  std::string version;               // Such as "16.2.0".
  int major;
  CALLHEAT_FIELDS(command, version, major)
};

// The compiler that `$CC` names, else `gcc`. Throws unless it is GCC 16 or later.
compiler find_compiler();

// The first line that `command` prints for `option`, such as -dumpmachine; empty if it fails.
std::string query_compiler(std::vector<std::string> command, const std::string &option);

// The running tool.
fs::path get_tool_path();

// PREFIX/lib/callheat, found from the running executable: the runtimes and the plugins.
fs::path get_library_directory();

// The plugin built for this compiler. Throws, with the command that builds it, if there is none.
fs::path find_plugin(const compiler &);

}  // namespace callheat
