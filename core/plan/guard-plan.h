// Chooses the guards of one site: the targets of a call, the cases of a switch, or the lengths of
// a library call.
#pragma once

#include "core/options.h"
#include "core/plan/cost-model.h"
#include "core/plan/refusal.h"

#include <expected>
#include <optional>

namespace callheat {

struct candidate {
  std::uint64_t count = 0;
  std::uint64_t mispredictions = 0;
  std::optional<refusal>
      rejection_reason;     // It gets no guard, and its executions go to the fallback.
  double saved_cycles = 0;  // For each execution that its guard takes.
  double test_cycles = cost_model::guard_cycles;  // For each that reaches its guard.
  std::uint32_t size = cost_model::guard_size;
};

struct guard_limits {
  std::uint64_t min_count = 1;
  std::uint64_t min_share_percent = 0;
  std::uint64_t min_remaining_percent = 0;
  std::uint64_t max_guards = 32;
  std::uint64_t size_budget = UINT64_MAX;
  bool by_mispredictions = false;
  bool ignore_costs = false;

  static guard_limits create_for_calls(const options &, std::uint64_t size_budget);
  static guard_limits create_for_tables(const options &, std::uint64_t size_budget);
};

struct guard {
  std::size_t candidate;
  std::uint64_t count;
};

struct guard_plan {
  std::vector<guard> guards;     // In the order of their tests.
  std::uint64_t fallback_count;  // With the guards' counts, sums to the site's count.
  std::uint64_t size;
  std::vector<std::pair<std::size_t, refusal>> refusals;  // Every candidate without a guard.

  // The reason for which the most executions go to the fallback. `refusals` must not be empty.
  refusal find_main_refusal(const std::vector<candidate> &) const;
};

// Candidates' counts that add up to more than the site's, as after a race, are scaled down.
guard_plan plan_guards(std::uint64_t site_count, const std::vector<candidate> &,
                       const guard_limits &);

// What decides whether a site is hot enough to plan.
struct site_frequency {
  std::uint64_t count = 0;  // In the whole program, over all copies of the site.
  std::optional<std::uint64_t> mispredictions;
  std::uint64_t coverage_cutoff = 0;
  std::uint64_t function_count = 0;
};

std::expected<void, refusal> check_site_frequency(const site_frequency &, const options &);

// The instructions that guards and copies may add to a function of this size.
std::uint64_t compute_guard_budget(std::uint64_t function_size, const options &);

}  // namespace callheat
