#include "core/plan/peel-plan.h"

#include "core/support/shares.h"

#include <algorithm>
#include <map>

namespace callheat {
namespace {

// One index stands for its arm when it has this share of the arm's executions.
constexpr double dominant_index_share = 0.9;

std::optional<case_test> build_case_test(std::size_t arm, std::vector<index_range> ranges,
                                         bool inverted) {
  if (ranges.empty())
    return std::nullopt;
  std::ranges::sort(ranges, {}, &index_range::low);
  case_test test{arm, {ranges.front().low, ranges.back().high}, 0, inverted, true};
  const auto has_gap = [](auto a, auto b) { return a.high + 1 != b.low; };
  if (std::ranges::adjacent_find(ranges, has_gap) == ranges.end())
    return test;
  if (test.range.high - test.range.low >= 63)
    return std::nullopt;
  for (const index_range &range : ranges)
    for (std::uint64_t bit = range.low - test.range.low; bit <= range.high - test.range.low; bit++)
      test.mask |= std::uint64_t{1} << bit;
  return test;
}

std::optional<case_test> build_arm_test(const std::vector<switch_arm> &arms, std::size_t arm) {
  if (!arms[arm].is_default)
    return build_case_test(arm, arms[arm].ranges, false);
  std::vector<index_range> others;
  for (const switch_arm &other : arms)
    if (!other.is_default)
      others.insert(others.end(), other.ranges.begin(), other.ranges.end());
  return build_case_test(arm, others, true);
}

// The one comparison that takes most of an arm's recorded indices, and how many it takes: a run of
// its cases or, for the default, all that lies beyond the switch's cases.
std::pair<case_test, std::uint64_t> find_dominant_range(const std::vector<switch_arm> &arms,
                                                        std::size_t arm,
                                                        const std::vector<value_count> &indices) {
  const std::vector<index_range> &ranges = arms[arm].ranges;
  std::vector<std::uint64_t> counts(ranges.size());
  for (const value_count &index : indices)
    if (const auto range = std::ranges::lower_bound(ranges, index.value, {}, &index_range::high);
        range != ranges.end() && range->low <= index.value)
      counts[range - ranges.begin()] += index.count;
  std::pair<case_test, std::uint64_t> best{{arm, {0, 0}}, 0};
  if (const auto hottest = std::ranges::max_element(counts); hottest != counts.end() && *hottest)
    best = {{arm, ranges[hottest - counts.begin()]}, *hottest};
  if (!arms[arm].is_default)
    return best;
  case_test outside{arm, {UINT64_MAX, 0}, 0, true};
  for (const switch_arm &other : arms)
    if (!other.is_default && !other.ranges.empty())
      outside.range = {std::min(outside.range.low, other.ranges.front().low),
                       std::max(outside.range.high, other.ranges.back().high)};
  std::uint64_t count = 0;
  for (const value_count &index : indices)
    count += outside.passes(index.value) ? index.count : 0;
  return outside.range.low <= outside.range.high && count > best.second ? std::pair(outside, count)
                                                                        : best;
}

// The recorded indices of each arm, in their given order.
std::vector<std::vector<value_count>> group_by_arm(const std::vector<switch_arm> &arms,
                                                   const std::vector<value_count> &indices) {
  std::size_t default_arm = 0;
  std::map<std::uint64_t, std::pair<std::uint64_t, std::size_t>> by_high;  // Low end and arm.
  for (std::size_t arm = 0; arm < arms.size(); arm++) {
    for (const index_range &range : arms[arm].ranges)
      by_high[range.high] = {range.low, arm};
    default_arm = arms[arm].is_default ? arm : default_arm;
  }
  std::vector<std::vector<value_count>> groups(arms.size());
  for (const value_count &index : indices) {
    const auto range = by_high.lower_bound(index.value);
    const bool is_listed = range != by_high.end() && range->second.first <= index.value;
    groups[is_listed ? range->second.second : default_arm].push_back(index);
  }
  return groups;
}

}  // namespace

bool case_test::passes(std::uint64_t index) const {
  const std::uint64_t offset = index - range.low;
  return (offset <= range.high - range.low && (!mask || mask >> offset & 1)) != inverted;
}

peel_choices list_peel_choices(const std::vector<switch_arm> &arms,
                               const std::vector<value_count> &indices, const cost_model &costs,
                               const options &opts) {
  const std::vector<std::vector<value_count>> seen = group_by_arm(arms, indices);

  peel_choices choices;
  for (std::size_t arm = 0; arm < arms.size(); arm++) {
    if (arms[arm].count == 0)
      continue;
    value_count sum;
    for (const value_count &index : seen[arm]) {
      sum.count += index.count;
      sum.mispredictions += index.mispredictions;
    }
    // The indices were sampled, over all copies of the switch; the arm's count is this copy's.
    const auto scaled = [&](std::uint64_t part) {
      return rescale_count(part, sum.count, arms[arm].count);
    };
    const auto add = [&](const case_test &test, std::uint64_t count, std::uint64_t mispredictions) {
      choices.tests.push_back(test);
      choices.candidates.push_back({count, mispredictions, std::nullopt, costs.get_table_cycles(),
                                    cost_model::guard_cycles * (test.mask ? 2 : 1)});
    };
    const std::optional<case_test> whole = build_arm_test(arms, arm);
    if (const auto [range, count] = find_dominant_range(arms, arm, seen[arm]);
        opts.peel_by == "auto" && (!whole || whole->mask) && range.range.low != range.range.high &&
        count &&
        static_cast<double>(count) >= static_cast<double>(sum.count) * dominant_index_share) {
      add(range, scaled(count), scaled(sum.mispredictions));
      continue;
    }
    const bool has_dominant_index =
        !seen[arm].empty() && static_cast<double>(seen[arm].front().count) >=
                                  static_cast<double>(sum.count) * dominant_index_share;
    const bool by_target = whole && (whole->is_by_index() || opts.peel_by == "target" ||
                                     (opts.peel_by == "auto" && !has_dominant_index));
    if (by_target)
      add(*whole, arms[arm].count, scaled(sum.mispredictions));
    else if (opts.peel_by != "target")
      for (const value_count &index : seen[arm])
        add({arm, {index.value, index.value}}, scaled(index.count), scaled(index.mispredictions));
  }
  return choices;
}

}  // namespace callheat
