// What one command line of the GCC driver does.
#pragma once

#include "core/support/files.h"

#include <string>
#include <vector>

namespace callheat {

struct compiler_command {
  std::vector<std::string> arguments;  // Without the program, and with response files expanded.
  bool compiles = false;               // Generates code from a source file.
  bool links = false;
  bool precompiles_header = false;
  bool is_probe = false;  // A test of configure, CMake or Meson.
  bool is_verbose = false;
  bool links_gcov = false;
  std::string optimization_option = "-O0";
  std::string generate_option;        // The command's own -fprofile-generate, or empty.
  std::string use_option;             // The command's own -fprofile-use, or empty.
  std::vector<fs::path> outputs;      // Absolute, as are the next.
  std::vector<fs::path> link_inputs;  // Objects and libraries, but not the system's.
};

// Relative paths are resolved against the current directory.
compiler_command parse_compiler_command(const std::vector<std::string> &arguments);

bool is_profile_use_option(std::string_view argument);

}  // namespace callheat
