#include "core/plan/length-plan.h"

#include "core/support/shares.h"

namespace callheat {

std::uint64_t count_lengths(const site_profile &site, std::uint64_t low, std::uint64_t high) {
  std::uint64_t count = 0;
  for (const value_count &length : site.values)
    count += low <= length.value && length.value <= high ? length.count : 0;
  return count;
}

bool is_usually_cached_size(const site_profile &site) {
  constexpr std::uint64_t min_percent = 90;
  return !is_below_percent(count_lengths(site, 0, max_cached_bytes), site.count, min_percent);
}

std::vector<length_class> plan_length_classes(const site_profile &site, unsigned max_width,
                                              const options &opts) {
  constexpr std::uint32_t class_size = 12;
  const length_class all[] = {{0, 0, 0}, {1, 3, 1}, {4, 7, 4}, {8, 16, 8}, {17, 32, 16}};
  std::vector<candidate> candidates;
  for (const length_class &lengths : all)
    if (lengths.width <= max_width)
      candidates.push_back({count_lengths(site, lengths.low, lengths.high), 0, std::nullopt,
                            cost_model::library_call_cycles, cost_model::guard_cycles, class_size});
  guard_limits limits;
  limits.min_share_percent = opts.aggressive ? 0 : 5;
  limits.max_guards = opts.max_targets;
  limits.ignore_costs = opts.aggressive;
  std::vector<length_class> chosen;
  for (const guard &item : plan_guards(site.count, candidates, limits).guards) {
    chosen.push_back(all[item.candidate]);
    chosen.back().count = item.count;
  }
  return chosen;
}

unsigned plan_unrolled_bytes(const site_profile &site, const options &opts, double call_cycles) {
  constexpr unsigned max_bytes = 12;
  const auto total = static_cast<double>(site.count);
  double reaching = total;
  double gain = 0;
  double best_gain = 0;
  unsigned best = 0;
  for (unsigned bytes = 1; bytes <= max_bytes; bytes++) {
    const auto ending = static_cast<double>(count_lengths(site, bytes, bytes));
    // The library finds the end without a branch; inline, each likely end is one more branch.
    const double mispredictions =
        std::min(ending, reaching - ending) * cost_model::unpredicted_share;
    gain += ending * call_cycles - reaching * cost_model::guard_cycles -
            mispredictions * cost_model::mispredict_cycles;
    reaching -= ending;
    if (gain > best_gain || (opts.aggressive && ending > 0)) {
      best_gain = gain;
      best = bytes;
    }
  }
  return best;
}

}  // namespace callheat
