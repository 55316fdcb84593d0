#include "core/samples/text-lines.h"

#include <algorithm>
#include <utility>

namespace callheat {
namespace {

constexpr std::pair<std::string_view, std::string_view> space_replacements[] = {
    {"\u00a0", " "}, {"\u2000", " "}, {"\u2001", " "}, {"\u2002", " "}, {"\u2003", " "},
    {"\u2004", " "}, {"\u2005", " "}, {"\u2006", " "}, {"\u2007", " "}, {"\u2008", " "},
    {"\u2009", " "}, {"\u200a", " "}, {"\u202f", " "}, {"\u205f", " "}, {"\u3000", " "},
    {"\u200b", ""},  {"\u2060", ""},  {"\ufeff", ""},
};

}  // namespace

std::string_view trim_blanks(std::string_view text) {
  const std::size_t first = text.find_first_not_of(blanks);
  return first == text.npos ? "" : text.substr(first, text.find_last_not_of(blanks) + 1 - first);
}

std::string_view take_line(std::string_view &text) {
  const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  text.remove_prefix(line.size());
  text.remove_prefix(text.starts_with("\r\n") ? 2 : !text.empty());
  return line;
}

std::string normalize_spaces(std::string_view text) {
  std::string output;
  output.reserve(text.size());
  while (!text.empty()) {
    const auto *const end = std::end(space_replacements);
    const auto *const match =
        static_cast<unsigned char>(text.front()) < 0x80
            ? end
            : std::ranges::find_if(
                  space_replacements, [&](const auto &row) { return text.starts_with(row.first); });
    output += match == end ? text.substr(0, 1) : match->second;
    text.remove_prefix(match == end ? 1 : match->first.size());
  }
  return output;
}

}  // namespace callheat
