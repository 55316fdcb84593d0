// What branches, calls and code cost, in cycles. Calls, vtables, tables, library calls and inlining
// are all weighed with these figures; docs/design.md says how they were measured.
#pragma once

#include <cstdint>

namespace callheat {

struct cost_model {
  bool retpolines = false;  // Indirect branches go through a thunk, and always mispredict.

  static constexpr double guard_cycles = 0.5;  // A compare and a branch that is predicted.
  static constexpr double load_cycles = 0.25;
  static constexpr double call_cycles = 4;  // A direct call with its return and moves.
  static constexpr double library_call_cycles = 6;
  static constexpr double binding_cycles = 12;  // A call through the PLT that is inlined instead.
  static constexpr double cast_cycles = 30;
  static constexpr double mispredict_cycles = 30;
  static constexpr double cache_miss_cycles = 50;
  // A guard resolves sooner than the indirect branch, whose target has to be loaded first.
  static constexpr double mispredict_share_saved = 0.1;
  // Of the rarer outcomes of a branch, those that its history does not give away.
  static constexpr double unpredicted_share = 0.13;
  // One instruction more has to save this many cycles over the training run.
  static constexpr double cycles_per_instruction_added = 4;
  // A clone also splits the executions that kept one copy in the caches.
  static constexpr double cycles_per_instruction_cloned = 100;
  static constexpr std::uint32_t guard_size = 4;

  // Over and above a direct branch.
  double get_indirect_cycles() const { return retpolines ? 30 : 2; }
  double get_table_cycles() const { return retpolines ? 8 : 2; }

  // A small body gains more than the call: it folds into its caller.
  static double estimate_inlining_cycles(std::uint32_t size) {
    return call_cycles + (size <= 30 ? 2 : 0);
  }

  // Of GCC's estimates of the time that known arguments save.
  static constexpr double cycles_per_time_unit = 0.3;

  // From the highest count of the run, where only one unit is visible.
  static double estimate_run_cycles(std::uint64_t max_count) {
    return static_cast<double>(max_count) * 50;
  }
  // The cycles that inlining has to save for each instruction it adds. At this rate a
  // thousand instructions save two thousandths of the run.
  static double compute_min_inline_benefit(double run_cycles) { return run_cycles * 2e-6; }

  // Per execution of a promoted call.
  double estimate_promotion_cycles(bool imported, bool inlinable, std::uint32_t size) const {
    if (imported)  // The jump in the PLT is as indirect as the call was, but has no thunk.
      return get_indirect_cycles() - cost_model{}.get_indirect_cycles();
    return get_indirect_cycles() + (inlinable ? estimate_inlining_cycles(size) : 0);
  }
};

}  // namespace callheat
