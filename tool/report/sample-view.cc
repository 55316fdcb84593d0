// The view of a sampled profile. Such a profile does not tell direct calls from indirect ones, so
// a site counts as indirect if it has several targets.
#include "core/samples/sample-names.h"
#include "core/support/demangle.h"
#include "core/support/ids.h"
#include "tool/report/profile-view.h"

#include <format>
#include <ranges>

namespace callheat {
namespace {

using nlohmann::json;

constexpr std::size_t max_targets = 32;

struct site_key {
  std::string_view function;  // Without suffixes.
  std::string_view file;
  sample_location location;
  auto operator<=>(const site_key &) const = default;
};

// Summed over the clones and the inlined instances of a function.
struct site_totals {
  std::uint32_t start_line = 0;
  std::string_view binary;
  std::uint64_t count = 0;
  std::map<std::string_view, std::uint64_t> targets;
};

using site_map = std::map<site_key, site_totals>;
using site_row = ranked_row<const site_map::value_type *>;

void add_count(site_totals &totals, const sample_function &function, std::string_view binary,
               std::uint64_t count) {
  totals.start_line = function.start_line;
  totals.binary = binary;
  totals.count = add_samples(totals.count, count);
}

// Returns the sum of the line counts of `function`, with its inlined callees.
std::uint64_t collect_sites(site_map &sites, const sample_symbol &symbol,
                            const sample_function &function, std::string_view binary) {
  const std::string_view name = strip_suffixes(symbol.name);
  std::uint64_t total = 0;
  for (const auto &[location, line] : function.lines) {
    total = add_samples(total, line.count);
    for (const auto &[target, count] : line.targets)
      if (count > 0) {
        site_totals &site = sites[{name, symbol.file, location}];
        add_count(site, function, binary, count);
        std::uint64_t &calls = site.targets[strip_suffixes(target.name)];
        calls = add_samples(calls, count);
      }
  }
  for (const auto &[location, callees] : function.inlined)
    for (const auto &[callee, body] : callees)
      total = add_samples(total, collect_sites(sites, callee, body, binary));
  return total;
}

json view_location(const site_map::value_type *site) {
  const auto &[key, totals] = *site;
  const int line_offset = static_cast<std::int16_t>(key.location.line_offset);
  const id site_id = hash_text(
      key.function,
      hash_text(key.file, hash_number(key.location.line_offset, key.location.discriminator)));
  return {{"function", demangle(std::string(key.function))},
          {"file", key.file},
          {"line", totals.start_line
                       ? std::max<std::int64_t>(std::int64_t{totals.start_line} + line_offset, 0)
                       : 0},
          {"line_offset", line_offset},
          {"id", format_hex(site_id)}};
}

json view_indirect_call(const site_map::value_type *site) {
  json view = view_location(site);
  view["mispredictions"] = view["virtual"] = nullptr;
  std::vector<std::pair<std::string_view, std::uint64_t>> targets(std::from_range,
                                                                  site->second.targets);
  std::ranges::stable_sort(targets, std::greater<>(),
                           [](const auto &target) { return target.second; });
  for (const auto &[name, count] : targets | std::views::take(max_targets))
    view["targets"].push_back({{"name", demangle(std::string(name))}, {"count", count}});
  return view;
}

json view_direct_call(const site_map::value_type *site) {
  json view = view_location(site);
  view["callee"] = demangle(std::string(site->second.targets.begin()->first));
  return view;
}

}  // namespace

json view_samples(const sample_profile &profile, view_limits limits) {
  site_map sites, functions;
  for (const auto &[symbol, function] : profile.functions)
    add_count(functions[{strip_suffixes(symbol.name), symbol.file, {}}], function, function.binary,
              collect_sites(sites, symbol, function, function.binary));
  std::vector<site_row> function_rows, indirect_calls, direct_calls;
  for (const auto &function : functions)
    function_rows.push_back({&function, function.second.count, function.second.binary});
  for (const auto &site : sites)
    (site.second.targets.size() > 1 ? indirect_calls : direct_calls)
        .push_back({&site, site.second.count, site.second.binary});

  json view{{"kind", "sampled"}, {"training", nullptr}, {"contexts", json::array()}};
  view["totals"]["contexts"] = 0;
  add_function_tables(view, std::move(function_rows), limits, view_location);
  add_view_table(view, "calls", std::move(indirect_calls), limits, view_indirect_call);
  add_view_table(view, "switches", std::vector<site_row>(), limits, view_indirect_call);
  add_view_table(view, "direct_calls", std::move(direct_calls), limits, view_direct_call);
  return view;
}

}  // namespace callheat
