// Recognizes the test programs that configure, CMake and Meson compile.
#pragma once

#include <algorithm>
#include <string_view>

namespace callheat {

// Whether `path` is a source or an output of such a program.
inline bool is_probe_path(std::string_view path) {
  constexpr std::string_view name_prefixes[] = {"conftest", "cmTC_", "sanitycheck",
                                                "CMakeCCompiler", "CMakeCXXCompiler"};
  constexpr std::string_view directories[] = {"CMakeFiles/CMakeTmp/", "CMakeFiles/CMakeScratch/",
                                              "CMakeFiles/cmTC_",     "CMakeFiles/_CMakeLTOTest",
                                              "/share/cmake",         "meson-private/"};
  const std::string_view name = path.substr(path.rfind('/') + 1);
  const auto is_name_prefix = [&](std::string_view prefix) { return name.starts_with(prefix); };
  return std::ranges::any_of(name_prefixes, is_name_prefix) ||
         std::ranges::any_of(directories,
                             [&](std::string_view part) { return path.contains(part); });
}

}  // namespace callheat
