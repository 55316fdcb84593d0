// Formatting that `show`, `report` and the build summary share.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace callheat {

// 0 if `whole` is 0.
inline double compute_share(std::uint64_t part, std::uint64_t whole) {
  return whole ? static_cast<double>(part) / static_cast<double>(whole) : 0;
}

// Replaces the C0 and C1 controls with '?', so that a name cannot send commands to a terminal.
inline std::string replace_control_characters(std::string_view text) {
  std::string output;
  for (const unsigned char byte : text)
    if (byte >= 0x80 && byte < 0xa0 && output.ends_with('\xc2'))
      output.back() = '?';
    else
      output += byte < ' ' || byte == 0x7f ? '?' : static_cast<char>(byte);
  return output;
}

}  // namespace callheat
