#include "tool/report/build-view.h"

#include "core/support/demangle.h"

#include <algorithm>
#include <unordered_set>

namespace callheat {
namespace {

using nlohmann::json;

// More rows would slow the page down, and be too cold to matter.
constexpr std::size_t max_decisions = 2000;

bool is_indirect_branch(const decision &entry) {
  return entry.what == action::promote || entry.what == action::peel;
}

void add_optimized_counts(json &view, const std::vector<decision> &decisions) {
  std::unordered_map<std::string, std::uint64_t> counts;
  for (const decision &entry : decisions)
    if (entry.done && entry.trained_site && is_indirect_branch(entry))
      counts[format_hex(entry.trained_site)] += entry.count;
  for (const char *table : {"calls", "switches"})
    for (json &site : view[table])
      site["optimized"] = std::min(counts[site["id"]], site["count"].get<std::uint64_t>());
}

// The share of the training's work that is in functions whose profile the build applied unchanged.
json view_matched_work(const decision_log &log, const program_profile &profile) {
  // Another body of the same name, from an older training or another unit, is not lost work.
  std::unordered_set<id> matched_names;
  for (const id key : log.matched_functions)
    if (const auto function = profile.functions.find(key); function != profile.functions.end())
      matched_names.insert(function->second.info.names.front());
  std::uint64_t total = 0, matched = 0;
  const trained_function *hottest_unmatched = nullptr;
  for (const auto &[key, function] : profile.functions) {
    total = add_saturating(total, function.counts.weight);
    if (matched_names.contains(function.info.names.front()))
      matched = add_saturating(matched, function.counts.weight);
    else if (function.counts.weight > (hottest_unmatched ? hottest_unmatched->counts.weight : 0))
      hottest_unmatched = &function;
  }
  return {{"total", total},
          {"matched", matched},
          {"hottest_unmatched",
           hottest_unmatched ? json(demangle(hottest_unmatched->info.self.name)) : json()}};
}

// The executions of calls and switches that were declined, by reason, largest first.
json view_declined_reasons(const std::vector<decision> &hottest_first) {
  std::map<std::string_view, std::pair<std::uint64_t, const decision *>> totals;
  for (const decision &entry : hottest_first)
    if (!entry.done && (is_indirect_branch(entry) || entry.what == action::inline_call)) {
      std::uint64_t &count = totals.try_emplace(entry.detail, 0, &entry).first->second.first;
      count = add_saturating(count, entry.count);
    }
  json::array_t reasons;
  for (const auto &[reason, total] : totals)
    reasons.push_back({{"reason", reason},
                       {"count", total.first},
                       {"function", total.second->function},
                       {"file", total.second->file},
                       {"line", total.second->line}});
  std::ranges::stable_sort(reasons, std::greater<>(),
                           [](const json &reason) { return reason["count"].get<std::uint64_t>(); });
  return reasons;
}

}  // namespace

void add_build_view(json &view, decision_log log, const program_profile *profile) {
  std::ranges::stable_sort(log.decisions, std::greater<>(), &decision::count);
  json build{{"summary", summarize_decisions(log.decisions)},
             {"functions_matched", log.functions_matched},
             {"functions_changed", log.functions_changed},
             {"work", profile ? view_matched_work(log, *profile) : json()},
             {"size", log.size},
             {"reasons", view_declined_reasons(log.decisions)},
             {"done", json::array()},
             {"declined", json::array()}};
  for (const auto &[kind, name] :
       {std::pair(action::promote, "calls"), {action::peel, "switches"}}) {
    const branch_totals totals = sum_branch_totals(log.decisions, kind);
    build[name] = {{"executions", totals.executions}, {"optimized", totals.executions_optimized}};
  }
  std::map<std::string, std::uint64_t> growth;
  std::uint64_t hot_calls = 0, inlined_calls = 0;
  for (const decision &entry : log.decisions) {
    if (entry.done && entry.size)
      growth[get_plural_name(entry.what)] += entry.size;
    if (entry.what == action::inline_call) {
      hot_calls = add_saturating(hot_calls, entry.count);
      inlined_calls = add_saturating(inlined_calls, entry.done ? entry.count : 0);
    }
    if (json &list = build[entry.done ? "done" : "declined"]; list.size() < max_decisions)
      list.push_back({{"kind", get_plural_name(entry.what)},
                      {"subject", entry.subject},
                      {"detail", entry.detail},
                      {"count", entry.count},
                      {"function", entry.function},
                      {"file", entry.file},
                      {"line", entry.line}});
  }
  build["growth"] = growth;
  build["direct_calls"] = {{"executions", hot_calls}, {"optimized", inlined_calls}};
  view["build"] = std::move(build);
  if (profile)
    add_optimized_counts(view, log.decisions);
}

}  // namespace callheat
