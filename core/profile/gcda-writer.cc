#include "core/profile/gcda-writer.h"

#include <algorithm>

namespace callheat {
namespace {

constexpr std::size_t max_top_values = 32;

using counters = std::vector<std::uint64_t>;

counters build_plain_counters(const function_profile &profile, gcov_array array, std::size_t size) {
  counters values(size);
  std::uint64_t runs = 1;
  for (const gcov_count &item : profile.counters) {
    if (item.array != array || item.index >= size)
      continue;
    if (array == gcov_array::ior)
      values[item.index] |= item.value;
    else if (array == gcov_array::time && item.value)
      runs = std::max<std::uint64_t>(item.count, 1);
    else
      values[item.index] = item.count;
  }
  if (array == gcov_array::time)
    values[0] = std::min<std::uint64_t>(values[0] / runs, INT32_MAX / 4);
  return values;
}

// For each site: its total, the number of values, and a value and count for each.
counters build_top_counters(const function_profile &profile, gcov_array array, std::size_t sites) {
  std::vector<std::uint64_t> totals(sites);
  std::map<std::uint32_t, std::multimap<std::uint64_t, std::uint64_t, std::greater<>>> by_count;
  for (const gcov_count &item : profile.counters)
    if (item.array == array && item.index < sites) {
      if (item.is_top_value)
        by_count[item.index].emplace(item.count, item.value);
      else
        totals[item.index] = item.count;
    }
  counters values;
  for (std::uint32_t site = 0; site < sites; site++) {
    const std::size_t kept = std::min(by_count[site].size(), max_top_values);
    values.insert(values.end(), {totals[site], kept});
    std::for_each_n(by_count[site].begin(), kept, [&](const auto &pair) {
      values.insert(values.end(), {pair.second, std::min(pair.first, totals[site])});
    });
  }
  return values;
}

}  // namespace

std::string write_gcda(std::uint32_t gcov_version, const std::vector<gcda_function> &functions,
                       std::uint64_t min_peak) {
  std::vector<std::uint32_t> words{gcda_magic, gcov_version, 0, 0};
  const auto add_record = [&](std::uint32_t tag, const std::vector<std::uint32_t> &body) {
    words.push_back(tag);
    words.push_back(static_cast<std::uint32_t>(body.size() * sizeof body[0]));
    words.insert(words.end(), body.begin(), body.end());
  };

  std::uint64_t peak = std::max<std::uint64_t>(min_peak, 1);
  for (const gcda_function &function : functions)
    peak = std::max(peak,
                    function.profile->peak / std::max<std::uint64_t>(function.profile->divisor, 1));
  add_record(gcda_summary_tag,
             {1, static_cast<std::uint32_t>(std::min<std::uint64_t>(peak, INT32_MAX))});

  for (const auto &[ident, max_counters, max_histograms, profile] : functions) {
    add_record(gcda_function_tag, {ident, 0, profile->shape.cfg_checksum});
    for (unsigned index = 0; index < gcov_array_count; index++) {
      const auto array = static_cast<gcov_array>(index);
      const std::size_t size = profile->shape.sizes[index];
      const bool has_values = array == gcov_array::top || array == gcov_array::indirect;
      if (!has_values && (size == 0 || size > max_counters))
        continue;
      std::vector<std::uint32_t> body;
      for (const std::uint64_t value : has_values
                                           ? build_top_counters(*profile, array, max_histograms)
                                           : build_plain_counters(*profile, array, size))
        body.insert(body.end(),
                    {static_cast<std::uint32_t>(value), static_cast<std::uint32_t>(value >> 32)});
      add_record(get_gcda_counter_tag(array), body);
    }
  }
  words.push_back(0);
  return {reinterpret_cast<const char *>(words.data()), words.size() * sizeof words[0]};
}

}  // namespace callheat
