#include "core/plan/assembly-text.h"

#include <algorithm>
#include <ranges>
#include <string>

namespace callheat {
namespace {

constexpr std::string_view whitespace = " \t\r";

// These emit bytes or padding at the current position. Any other directive can define a symbol or a
// macro, or add an entry to a table in another section.
constexpr std::string_view repeatable_directives[] = {
    ".align", ".balign", ".byte", ".endr", ".long", ".nops", ".p2align", ".quad", ".rept", ".word"};

bool is_repeatable_label(std::string_view label, bool is_extended) {
  return label.find_first_not_of("0123456789") == std::string_view::npos ||
         (is_extended && label.contains("%="));
}

bool is_repeatable_statement(std::string_view statement, bool is_extended) {
  for (;;) {
    statement.remove_prefix(std::min(statement.find_first_not_of(whitespace), statement.size()));
    const std::string_view word = statement.substr(0, statement.find_first_of(" \t\r:"));
    const std::size_t next = statement.find_first_not_of(whitespace, word.size());
    if (next == std::string_view::npos || statement[next] != ':')
      break;
    if (!is_repeatable_label(word, is_extended))
      return false;
    statement.remove_prefix(next + 1);
  }
  if (statement.starts_with('.'))
    return std::ranges::contains(repeatable_directives,
                                 statement.substr(0, statement.find_first_of(whitespace)));
  // A symbol assignment, or a quoted or dialect-specific label.
  for (std::size_t index = 0; index < statement.size(); index++)
    if (statement[index] == '"' || statement.substr(index).starts_with(":|") ||
        statement.substr(index).starts_with(":}") ||
        (statement[index] == '=' && !(is_extended && index > 0 && statement[index - 1] == '%')))
      return false;
  return true;
}

}  // namespace

bool can_repeat_assembly(std::string_view text, bool is_extended) {
  // A comment can precede a label in its statement.
  if (text.contains("/*"))
    return false;
  std::string lines(text);
  std::ranges::replace(lines, ';', '\n');
  return std::ranges::all_of(lines | std::views::split('\n'), [&](auto statement) {
    return is_repeatable_statement(std::string_view(statement), is_extended);
  });
}

}  // namespace callheat
