// A mangled name is a DAG whose back references ("S0_") can double the source form at each level,
// so the demangler's output must be bounded while it is produced.
#include "core/support/demangle.h"

#include <algorithm>
#include <cstddef>
#include <map>
#include <string_view>

// The allocation-free form of abi::__cxa_demangle. Only the static libstdc++ exports it.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" int __gcclibcxx_demangle_callback(const char *name,
                                             void (*append)(const char *, std::size_t, void *),
                                             void *output);

namespace callheat {
namespace {

constexpr std::size_t max_output_bytes = 16 << 10;
constexpr double max_pack_search_steps = 1 << 26;

struct output_overflow {};

void append_output(const char *text, std::size_t size, void *output) {
  if (static_cast<std::string *>(output)->append(text, size).size() > max_output_bytes)
    throw output_overflow{};
}

// An upper bound on the size of `name` with each back reference expanded. A component refers only
// to earlier ones, so N references to one component multiply the size by at most N + 1.
double compute_expansion_bound(std::string_view name) {
  std::map<std::string_view, unsigned> reference_counts;
  for (std::size_t end = name.find('_', 1); end != name.npos; end = name.find('_', end + 1))
    for (std::size_t length = 1; length <= std::min<std::size_t>(end, 3); length++)
      if (name[end - length] == 'S')
        reference_counts[name.substr(end - length, length)]++;
  auto bound = static_cast<double>(name.size());
  for (const auto &[reference, count] : reference_counts)
    bound *= count + 1;
  return bound;
}

// For these operators the demangler searches the whole operand for a parameter pack before it
// produces any output.
bool may_contain_pack_operator(std::string_view name) {
  const bool has_expression = name.contains('X') || name.contains("DT") || name.contains("Dt");
  return name.contains("Dp") || (has_expression && (name.contains("sp") || name.contains("sZ")));
}

}  // namespace

std::string demangle(const std::string &name) {
  if (!name.starts_with("_Z") || name.size() > max_output_bytes ||
      (may_contain_pack_operator(name) && compute_expansion_bound(name) > max_pack_search_steps))
    return name;
  std::string output;
  try {
    return __gcclibcxx_demangle_callback(name.c_str(), append_output, &output) == 0 ? output : name;
  } catch (const output_overflow &) {
    return name;
  }
}

}  // namespace callheat
