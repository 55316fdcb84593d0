#include "tool/hook/compiler-hook.h"

#include "tool/hook/protocol.h"
#include "tool/support/process.h"

#include <chrono>
#include <cstdlib>
#include <format>

namespace callheat {

std::map<std::string, std::string> get_hook_environment(const fs::path &directory) {
  const std::string library = get_library_directory() / "libcallheat-hook.so";
  if (!fs::exists(library))
    throw std::runtime_error(library + " is missing; reinstall callheat");
  if (library.contains(':'))
    throw std::runtime_error(library + ": LD_AUDIT cannot name a path with ':'; move callheat");
  const char *variable = std::getenv("LD_AUDIT");
  const std::string libraries = variable ? variable : "";
  const auto now = std::chrono::system_clock::now().time_since_epoch().count();
  return {
      {"LD_AUDIT", libraries.empty()             ? library
                   : libraries.contains(library) ? libraries
                                                 : library + ':' + libraries},
      {CALLHEAT_HOOK_TOOL_VARIABLE, get_tool_path()},
      {hook_directory_variable, fs::absolute(directory)},
      // The flags are added after a cache has hashed the command, and only on this machine.
      {"CCACHE_DISABLE", "1"},
      {"DISTCC_HOSTS", "localhost"},
      {"ICECC", "disable"},
      // sccache cannot be turned off, but it adds this variable to every key.
      {"SCCACHE_C_CUSTOM_CACHE_BUSTER", std::format("callheat-{}", now)},
  };
}

compiler_hook::compiler_hook(const compiler &gcc, const fs::path &directory)
    : compiler_(gcc), machine_(query_compiler(gcc.command, "-dumpmachine")),
      directory_(fs::absolute(directory)) {
  if (!machine_.starts_with("x86_64-"))
    throw std::runtime_error(std::format("{} compiles for '{}'; callheat requires x86-64",
                                         join_for_shell(gcc.command), machine_));
  disable_injection();
}

void compiler_hook::enable_injection(const hook_configuration &configuration) const {
  directory_.reset();
  directory_.write_configuration(configuration);
  // Set anew for each build, which thus gets its own sccache keys.
  for (const auto &[name, value] : get_hook_environment(directory_.get_path()))
    setenv(name.c_str(), value.c_str(), 1);
  unsetenv("CCACHE_NODISABLE");
}

void compiler_hook::inject_flags(const std::vector<std::string> &flags) const {
  enable_injection({compiler_, machine_, flags});
}

void compiler_hook::adopt_flags(const std::vector<std::string> &generate_flags,
                                const adoption_settings &adoption) const {
  enable_injection({compiler_, machine_, generate_flags, true, adoption});
}

}  // namespace callheat
