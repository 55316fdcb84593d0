#include "core/samples/sample-names.h"

#include <algorithm>
#include <charconv>

namespace callheat {
namespace {

constexpr std::size_t npos = std::string_view::npos;
constexpr std::string_view digits = "0123456789";

// Each comes with or without a number. Others, such as "._omp_fn.0", mark a function of its own.
constexpr std::string_view known_suffixes[] = {".isra",     ".constprop",  ".part", ".cold",
                                               ".lto_priv", ".localalias", ".llvm", ".__uniq"};

// Where the last suffix starts, if it is a known one and a name precedes it.
std::size_t find_last_suffix(std::string_view name) {
  const std::size_t before_number = name.find_last_not_of(digits);
  if (before_number != npos && before_number + 1 < name.size() && name[before_number] == '.')
    name = name.substr(0, before_number);
  const std::size_t dot = name.rfind('.');
  const bool known =
      dot != npos && dot != 0 && std::ranges::contains(known_suffixes, name.substr(dot));
  return known ? dot : npos;
}

std::string_view get_suffixes(std::string_view name) {
  return name.substr(strip_suffixes(name).size());
}

// The length of the first token of a mangled name. Only tokens with digits are longer than 1.
std::size_t measure_token(std::string_view text) {
  std::size_t length = 0;
  if (const auto [end, error] = std::from_chars(text.begin(), text.end(), length);
      error == std::errc())  // An identifier.
    return static_cast<std::size_t>(end - text.begin()) + std::min(length, text.size());
  if (text.size() > 2 && text[0] == 'L' && text[1] >= 'a')  // A literal such as Li32E.
    return text.find('E');
  if (text.size() > 1 && std::string_view("AST").contains(text[0]) && digits.contains(text[1]))
    return text.find('_');  // An array bound or a back reference.
  return 1;
}

}  // namespace

std::string_view strip_suffixes(std::string_view name) {
  name = name.substr(0, name.find(".callheat.", 1));
  for (std::size_t start = find_last_suffix(name); start != npos; start = find_last_suffix(name))
    name = name.substr(0, start);
  return name;
}

bool is_function_part(std::string_view name) {
  const std::string_view suffixes = get_suffixes(name);
  return suffixes.contains(".part") || suffixes.contains(".cold");
}

// Only the first suffix counts: in "f.part.0.lto_priv.1" the number tells parts apart, and need
// not be the number of their function.
std::string_view get_identity_suffix(std::string_view name) {
  const std::string_view suffixes = get_suffixes(name);
  for (const std::string_view kind : {".lto_priv.", ".llvm.", ".__uniq."})
    if (suffixes.starts_with(kind))
      return suffixes.substr(0, suffixes.find_first_not_of(digits, kind.size()));
  return {};
}

std::string replace_unified_variant(std::string_view name) {
  std::string replaced(name);
  if (!name.starts_with("_ZN"))
    return replaced;
  // After a Z, the variant would be that of a function that encloses a template argument.
  for (std::string_view rest = name.substr(2); !rest.empty() && !rest.starts_with('Z');
       rest.remove_prefix(std::min(measure_token(rest), rest.size())))
    if (rest.starts_with("C4") || rest.starts_with("D4"))
      return replaced.replace(name.size() - rest.size() + 1, 1, "2");
  return replaced;
}

bool is_demangled(std::string_view name) {
  return name.contains("::") || name.find_first_of("(<") != npos || name.starts_with("operator ");
}

}  // namespace callheat
