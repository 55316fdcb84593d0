#include "core/plan/inline-plan.h"

#include "core/plan/cost-model.h"

#include <algorithm>

namespace callheat {

double compute_inline_benefit(const inline_candidate &call, const options &opts) {
  constexpr double max_saved_time = 100;
  if (call.count < opts.min_count || std::cmp_greater(call.growth, opts.inline_max_size))
    return 0;
  const double saved_cycles =
      cost_model::call_cycles +
      std::clamp(call.saved_time, 0.0, max_saved_time) * cost_model::cycles_per_time_unit;
  return static_cast<double>(call.count) * saved_cycles / std::max(call.growth, 1);
}

double compute_rare_inline_benefit(const rare_inline_candidate &call) {
  constexpr double unknown_frequency = 0.1;
  constexpr double min_loop_frequency = 1.5;
  if (call.growth >= call.max_growth ||
      (call.is_executed_once && call.frequency < min_loop_frequency))
    return 0;
  const double frequency = call.frequency > 0 ? call.frequency : unknown_frequency;
  return (static_cast<double>(call.count) + frequency) / std::max(call.growth, 1);
}

bool caller_growth::is_within_limit() const {
  return result <= std::max(large, initial + initial * max_growth_percent / 100);
}

bool is_recursive_frame_allowed(std::int64_t frame_bytes, std::int64_t stock_frame_bytes) {
  // A frame also has a return address and saved registers, which neither argument includes.
  constexpr std::int64_t overhead_bytes = 32;
  return frame_bytes <= stock_frame_bytes + (stock_frame_bytes + overhead_bytes) / 2;
}

std::uint64_t compute_inline_budget(std::uint64_t program_size, const options &opts) {
  constexpr std::uint64_t small_unit_size = 2000;
  return std::max(program_size, small_unit_size) * opts.inline_growth_percent / 100;
}

}  // namespace callheat
