// The tables of a view: rows ranked by count, of which only the hottest are converted to JSON.
#pragma once

#include "callheat/profile-format.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cstdint>
#include <map>
#include <string_view>
#include <vector>

namespace callheat {

struct view_limits {
  std::size_t rows;
  // In addition, at most `rows` more, so that each binary has up to this many.
  std::size_t rows_per_binary = 0;
};

template <class Key>
struct ranked_row {
  Key key;
  std::uint64_t count;
  std::string_view binary;  // Empty if unknown.
};

// Sets view[name] to the hottest rows, each as `view_row(key)` with its count and binary, and
// view["totals"][name] to the number of all rows and the sum of their counts.
template <class Key>
void add_view_table(nlohmann::json &view, const char *name, std::vector<ranked_row<Key>> rows,
                    view_limits limits, const auto &view_row) {
  std::ranges::stable_sort(rows, std::greater<>(), &ranked_row<Key>::count);
  nlohmann::json table = nlohmann::json::array();
  std::map<std::string_view, std::size_t> row_counts;
  std::uint64_t total = 0;
  for (const ranked_row<Key> &row : rows) {
    total = add_saturating(total, row.count);
    const bool is_top_of_binary = row_counts[row.binary]++ < limits.rows_per_binary;
    if (table.size() < limits.rows ||
        (is_top_of_binary && table.size() - limits.rows < limits.rows)) {
      nlohmann::json &added = table.emplace_back(view_row(row.key));
      added["count"] = row.count;
      added["binary"] = row.binary;
    }
  }
  view[name] = std::move(table);
  view["totals"][name] = {{"sites", rows.size()}, {"executions", total}};
}

// Adds the tables "functions" and, summed from it, "binaries".
template <class Key>
void add_function_tables(nlohmann::json &view, std::vector<ranked_row<Key>> functions,
                         view_limits limits, const auto &view_function) {
  std::map<std::string_view, std::uint64_t> counts;
  for (const ranked_row<Key> &function : functions)
    if (!function.binary.empty())
      counts[function.binary] = add_saturating(counts[function.binary], function.count);
  std::vector<ranked_row<std::string_view>> binaries;
  for (const auto &[binary, count] : counts)
    binaries.push_back({binary, count, binary});
  add_view_table(view, "binaries", std::move(binaries), {limits.rows},
                 [](std::string_view) { return nlohmann::json::object(); });
  add_view_table(view, "functions", std::move(functions), limits, view_function);
}

}  // namespace callheat
