// Chooses the targets of an indirect call that get a guard, and whether its loop is versioned.
#pragma once

#include "core/plan/guard-plan.h"

namespace callheat {

struct promotion_target {
  std::uint64_t count = 0;
  std::uint64_t mispredictions = 0;
  std::optional<refusal> rejection_reason;
  std::uint32_t size = 0;
  bool is_imported = false;  // The direct call would go through the PLT.
  bool is_inlinable = false;
  bool reaches_clone = false;  // Only a direct call can reach the clone that this context needs.
};

// An innermost loop in which the called pointer does not change.
struct invariant_loop {
  std::uint32_t size = 0;
  std::uint64_t entry_count = 0;
};

// Each versioned loop updates the SSA form of the whole function.
constexpr unsigned max_versioned_loops_per_function = 16;

struct promotion_plan {
  std::vector<candidate> candidates;  // One for each target.
  guard_plan guards;
  bool versions_loop = false;
};

promotion_plan plan_promotion(std::uint64_t site_count, const std::vector<promotion_target> &,
                              const std::optional<invariant_loop> &, const cost_model &,
                              std::uint64_t size_budget, const options &);

// The same for the vtables that a dynamic_cast saw.
promotion_plan plan_cast_guards(std::uint64_t site_count,
                                const std::vector<std::uint64_t> &vtable_counts,
                                std::uint64_t size_budget, const options &);

// Whether one class makes enough of a target's calls for a guard on its vtable.
bool is_dominant_vtable(std::uint64_t vtable_count, std::uint64_t target_count);

}  // namespace callheat
