// Splits the text formats into lines, however an editor or a browser saved them.
#pragma once

#include <string>
#include <string_view>

namespace callheat {

constexpr std::string_view blanks = " \t";

std::string_view trim_blanks(std::string_view text);

// Removes the first line and its LF, CR or CRLF from `text`, and returns the line.
std::string_view take_line(std::string_view &text);

// Replaces Unicode's spaces with ASCII's, and removes zero-width ones and byte order marks.
std::string normalize_spaces(std::string_view text);

}  // namespace callheat
