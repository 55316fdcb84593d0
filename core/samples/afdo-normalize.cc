// Prepares a profile for GCC, which keeps one record for each name and source file, and adds and
// multiplies counts without an overflow check.
#include "core/samples/sample-names.h"
#include "core/samples/sample-profile.h"

#include <algorithm>

namespace callheat {
namespace {

// With LTO, GCC sums each block's count times its time, and multiplies that by 1000.
constexpr std::uint64_t max_normalized_count = std::uint64_t{1} << 30;

// GCC compares only the base names of source files.
sample_symbol normalize_symbol(const sample_symbol &symbol) {
  return {std::string(strip_suffixes(symbol.name)), symbol.file.substr(symbol.file.rfind('/') + 1)};
}

void merge_body(sample_function &sum, const sample_function &source) {
  for (const auto &[location, line] : source.lines)
    add_line_count(sum, location, line.count);
  for (const auto &[location, callees] : source.inlined)
    for (const auto &[callee, body] : callees)
      if (!callee.name.empty())
        merge_body(sum.inlined[location][normalize_symbol(
                       {replace_unified_variant(callee.name), callee.file})],
                   body);
}

void visit_counts(sample_functions &functions, const auto &visit) {
  for (auto &[symbol, function] : functions) {
    visit(function.head_count);
    for (auto &[location, line] : function.lines)
      visit(line.count);
    for (auto &[location, callees] : function.inlined)
      visit_counts(callees, visit);
  }
}

// A nonzero count stays nonzero, so that executed code does not become unexecuted.
void scale_counts(sample_functions &functions) {
  unsigned shift = 0;
  visit_counts(functions, [&](std::uint64_t count) {
    while (count >> shift > max_normalized_count)
      shift++;
  });
  visit_counts(functions, [&](std::uint64_t &count) {
    count = std::max<std::uint64_t>(count >> shift, count != 0);
  });
}

}  // namespace

sample_profile normalize_for_gcc(const sample_profile &profile) {
  sample_profile normalized;
  for (const auto &[symbol, body] : profile.functions) {
    if (symbol.name.empty())
      continue;
    sample_function &function = normalized.functions[normalize_symbol(symbol)];
    // A part is entered from its function, which sorts first and has counted that call already.
    if (!is_function_part(symbol.name) || function.head_count == 0)
      function.head_count = add_samples(function.head_count, body.head_count);
    function.timestamp = merge_timestamps(function.timestamp, body.timestamp);
    merge_body(function, body);
  }
  scale_counts(normalized.functions);
  return normalized;
}

}  // namespace callheat
