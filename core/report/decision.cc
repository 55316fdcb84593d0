#include "core/report/decision.h"

#include "core/support/record-json.h"

#include <format>
#include <set>

namespace callheat {
namespace {

struct wording {
  const char *verb;
  const char *past_tense;
  const char *plural;
  const char *count_unit;
};

constexpr wording wordings[] = {
#define CALLHEAT_ACTION(name, ...) {__VA_ARGS__},
#include "core/transforms.def"
};

const wording &get_wording(action what) { return wordings[static_cast<std::size_t>(what)]; }

double compute_percent(std::uint64_t part, std::uint64_t whole) {
  return whole ? 100.0 * static_cast<double>(part) / static_cast<double>(whole) : 0;
}

}  // namespace

const char *get_plural_name(action what) { return get_wording(what).plural; }

const char *get_message(guard_operand operand) {
  switch (operand) {
  case guard_operand::address:
    return "by address";
  case guard_operand::vtable:
    return "by vtable";
  case guard_operand::index:
    return "by index";
  case guard_operand::target:
    return "by target";
  case guard_operand::none:
    break;
  }
  return "";
}

std::string describe_decision(const decision &entry) {
  const wording &words = get_wording(entry.what);
  std::string text = entry.done ? words.past_tense : std::format("did not {}", words.verb);
  text += std::format(" {} in {}", entry.subject, entry.function);
  if (!entry.detail.empty())
    text += (entry.done ? " " : ": ") + entry.detail;
  if (entry.site_count)
    return text + std::format(" ({} of {}, {:.0f}%)", entry.count, entry.site_count,
                              compute_percent(entry.count, entry.site_count));
  return entry.count ? text + std::format(" ({} {})", entry.count, words.count_unit) : text;
}

std::string write_decision_log(const decision_log &log) { return format_json(log); }

result<decision_log> parse_decision_log(std::string_view text) {
  result<decision_log> log = parse_record<decision_log>(text);
  for (std::size_t index = 0; log && index < log->decisions.size(); index++)
    if (std::to_underlying(log->decisions[index].what) >= std::size(wordings))
      return make_failure("unknown kind of decision");
  return log;
}

branch_totals sum_branch_totals(const std::vector<decision> &decisions, action what) {
  branch_totals totals;
  std::set<std::uint64_t> seen;
  std::set<std::uint64_t> optimized;
  for (const decision &entry : decisions) {
    if (entry.what != what)
      continue;
    if (seen.insert(entry.site).second)
      totals.executions += entry.site_count;
    if (entry.done) {
      optimized.insert(entry.site);
      totals.executions_optimized += entry.count;
    }
  }
  totals.sites = seen.size();
  totals.sites_optimized = optimized.size();
  return totals;
}

std::string summarize_decisions(const std::vector<decision> &decisions) {
  std::string text;
  for (const auto &[what, title] :
       {std::pair(action::promote, "calls"), {action::peel, "tables"}}) {
    const branch_totals totals = sum_branch_totals(decisions, what);
    text += std::format("{}: {} {} of {} sites, {} of {} executions ({:.1f}%)\n", title,
                        get_wording(what).past_tense, totals.sites_optimized, totals.sites,
                        totals.executions_optimized, totals.executions,
                        compute_percent(totals.executions_optimized, totals.executions));
  }
  std::uint64_t loads = 0;
  std::set<std::uint64_t> tables_by_index;
  std::map<action, std::uint64_t> others;
  for (const decision &entry : decisions) {
    if (!entry.done)
      continue;
    if (entry.what == action::promote &&
        (entry.operand == guard_operand::vtable || entry.operand == guard_operand::index))
      loads += entry.count;
    if (entry.what == action::peel && entry.operand == guard_operand::index)
      tables_by_index.insert(entry.site);
    if (entry.what != action::promote && entry.what != action::peel)
      others[entry.what]++;
  }
  text += std::format("loads eliminated: {}; tables peeled by index: {}\n", loads,
                      tables_by_index.size());
  for (const auto &[what, count] : others)
    text +=
        std::format("{} {}: {}\n", get_wording(what).plural, get_wording(what).past_tense, count);
  return text;
}

}  // namespace callheat
