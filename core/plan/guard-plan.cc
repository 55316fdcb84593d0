#include "core/plan/guard-plan.h"

#include "callheat/profile-format.h"
#include "core/support/shares.h"

#include <algorithm>
#include <map>
#include <numeric>

namespace callheat {
namespace {

double compute_gain(const candidate &item, std::uint64_t count, std::uint64_t remaining) {
  const auto mispredictions = static_cast<double>(std::min(item.mispredictions, count));
  const double early_resolution_cycles =
      item.saved_cycles > 0
          ? mispredictions * cost_model::mispredict_cycles * cost_model::mispredict_share_saved
          : 0;
  return static_cast<double>(count) * item.saved_cycles + early_resolution_cycles -
         static_cast<double>(remaining) * item.test_cycles -
         item.size * cost_model::cycles_per_instruction_added;
}

}  // namespace

guard_limits guard_limits::create_for_calls(const options &opts, std::uint64_t size_budget) {
  return {opts.min_count,
          opts.call_min_share_percent,
          opts.call_min_remaining_percent,
          std::min(opts.call_max_targets, opts.max_targets),
          size_budget,
          opts.rank == "mispredictions",
          opts.aggressive};
}

guard_limits guard_limits::create_for_tables(const options &opts, std::uint64_t size_budget) {
  guard_limits limits = create_for_calls(opts, size_budget);
  limits.min_share_percent = opts.table_min_share_percent;
  limits.min_remaining_percent = opts.table_min_remaining_percent;
  limits.max_guards = std::min(opts.table_max_targets, opts.max_targets);
  return limits;
}

guard_plan plan_guards(std::uint64_t site_count, const std::vector<candidate> &candidates,
                       const guard_limits &limits) {
  std::vector<std::size_t> order(candidates.size());
  std::iota(order.begin(), order.end(), 0);
  const auto rank = [&](std::size_t index) {
    const candidate &item = candidates[index];
    return std::pair(limits.by_mispredictions ? item.mispredictions : 0, item.count);
  };
  std::ranges::stable_sort(order, std::greater{}, rank);
  __uint128_t claimed = 0;
  for (const candidate &item : candidates)
    claimed += item.count;

  // A guard that loses by itself can still pay by making the next ones cheaper, so the best
  // prefix is kept.
  guard_plan plan{{}, site_count, 0, {}};
  double gain = 0;
  double best_gain = 0;
  std::size_t best_length = 0;
  for (const std::size_t index : order) {
    const candidate &item = candidates[index];
    const std::uint64_t count =
        claimed > site_count ? rescale_count(item.count, claimed, site_count) : item.count;
    const auto find_refusal = [&]() -> std::optional<refusal> {
      if (item.rejection_reason)
        return item.rejection_reason;
      if (count < limits.min_count)
        return refusal::below_min_count;
      if (is_below_percent(count, site_count, limits.min_share_percent) ||
          is_below_percent(count, plan.fallback_count, limits.min_remaining_percent))
        return refusal::below_min_share;
      if (plan.guards.size() >= limits.max_guards)
        return refusal::too_many_targets;
      if (plan.size + item.size > limits.size_budget)
        return refusal::over_budget;
      if (item.saved_cycles <= 0 && !limits.ignore_costs)
        return refusal::unprofitable;
      return std::nullopt;
    };
    if (const std::optional<refusal> reason = find_refusal()) {
      plan.refusals.emplace_back(index, *reason);
      continue;
    }
    gain += compute_gain(item, count, plan.fallback_count);
    plan.guards.push_back({index, count});
    plan.fallback_count -= count;
    plan.size += item.size;
    if (gain > best_gain || limits.ignore_costs) {
      best_gain = gain;
      best_length = plan.guards.size();
    }
  }
  for (; plan.guards.size() > best_length; plan.guards.pop_back()) {
    const guard &last = plan.guards.back();
    plan.fallback_count += last.count;
    plan.size -= candidates[last.candidate].size;
    plan.refusals.emplace_back(last.candidate, refusal::unprofitable);
  }
  return plan;
}

refusal guard_plan::find_main_refusal(const std::vector<candidate> &candidates) const {
  std::map<refusal, std::uint64_t> counts;
  for (const auto &[index, reason] : refusals)
    counts[reason] = add_saturating(counts[reason], candidates[index].count);
  return std::ranges::max_element(counts, {}, [](const auto &item) { return item.second; })->first;
}

std::expected<void, refusal> check_site_frequency(const site_frequency &site, const options &opts) {
  if (site.count < opts.min_count)
    return std::unexpected(refusal::cold_site);
  if (site.count < site.coverage_cutoff)
    return std::unexpected(refusal::outside_coverage);
  if (site.function_count < opts.min_function_count)
    return std::unexpected(refusal::cold_function);
  if (site.mispredictions &&
      is_below_percent(*site.mispredictions, site.count, opts.min_mispredict_percent))
    return std::unexpected(refusal::predictable);
  return {};
}

std::uint64_t compute_guard_budget(std::uint64_t function_size, const options &opts) {
  // A small function is all dispatch, and still needs a budget for its guards.
  constexpr std::uint64_t small_function_size = 600;
  return std::max(function_size, small_function_size) * opts.guard_growth_percent / 100;
}

}  // namespace callheat
