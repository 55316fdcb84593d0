// Chooses the successors that one handler of a threaded interpreter jumps to directly.
#pragma once

#include "core/plan/guard-plan.h"

#include <algorithm>

namespace callheat {

// Each handler has guards of its own, and its indirect jump is already predicted by itself. So only
// a successor that takes most of what is left gets one.
inline guard_limits create_goto_limits(const options &opts, std::uint64_t size_budget) {
  constexpr std::uint64_t min_remaining_percent = 50;
  constexpr std::uint64_t max_guards = 2;
  guard_limits limits = guard_limits::create_for_tables(opts, size_budget);
  if (!opts.aggressive) {
    limits.min_remaining_percent = std::max(limits.min_remaining_percent, min_remaining_percent);
    limits.max_guards = std::min(limits.max_guards, max_guards);
  }
  return limits;
}

}  // namespace callheat
