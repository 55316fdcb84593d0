#include "core/plan/promotion-plan.h"

#include "core/support/shares.h"

#include <algorithm>

namespace callheat {
namespace {

// A larger target is assumed to stay a call.
constexpr std::uint32_t max_inlinable_size = 200;
constexpr std::uint32_t max_versioned_loop_size = 100;
constexpr double min_versioned_iterations = 4;

}  // namespace

promotion_plan plan_promotion(std::uint64_t site_count,
                              const std::vector<promotion_target> &targets,
                              const std::optional<invariant_loop> &loop, const cost_model &costs,
                              std::uint64_t size_budget, const options &opts) {
  promotion_plan plan;
  const double iterations =
      loop ? static_cast<double>(site_count) / (static_cast<double>(loop->entry_count) + 1) : 0;
  plan.versions_loop = opts.version_loops && iterations >= min_versioned_iterations &&
                       loop->size <= max_versioned_loop_size &&
                       std::ranges::any_of(targets, &promotion_target::is_inlinable);
  guard_limits limits = guard_limits::create_for_calls(opts, size_budget);
  for (const promotion_target &target : targets) {
    candidate &item = plan.candidates.emplace_back(
        candidate{target.count, target.mispredictions, target.rejection_reason});
    const bool is_inlined = target.is_inlinable && target.size <= max_inlinable_size;
    item.saved_cycles =
        costs.estimate_promotion_cycles(target.is_imported, is_inlined, target.size);
    // Around a call, the guards of neighbouring sites do not merge, and each needs a jump back.
    if (!is_inlined)
      item.test_cycles += cost_model::guard_cycles;
    if (plan.versions_loop) {
      item.test_cycles /= iterations;
      item.size += loop->size;
    }
    // The clone plan has already weighed this call, however rarely it runs.
    if (target.reaches_clone && !target.rejection_reason) {
      item.saved_cycles += cost_model::cache_miss_cycles;
      limits.min_count = 1;
      limits.min_share_percent = limits.min_remaining_percent = 0;
      limits.ignore_costs = true;
    }
  }
  plan.guards = plan_guards(site_count, plan.candidates, limits);
  return plan;
}

promotion_plan plan_cast_guards(std::uint64_t site_count,
                                const std::vector<std::uint64_t> &vtable_counts,
                                std::uint64_t size_budget, const options &opts) {
  promotion_plan plan;
  for (const std::uint64_t count : vtable_counts)
    plan.candidates.push_back({count, 0, std::nullopt, cost_model::cast_cycles,
                               cost_model::guard_cycles, 5 * cost_model::guard_size});
  plan.guards =
      plan_guards(site_count, plan.candidates, guard_limits::create_for_calls(opts, size_budget));
  return plan;
}

bool is_dominant_vtable(std::uint64_t vtable_count, std::uint64_t target_count) {
  return !is_below_percent(vtable_count, target_count, 99);
}

}  // namespace callheat
