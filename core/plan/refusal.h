// Why callheat left something alone.
#pragma once

#include <cstdint>
#include <iterator>
#include <utility>

namespace callheat {

// Remarks, the tool and docs/remarks.md share this wording.
// clang-format off
#define CALLHEAT_REFUSALS(row) \
  row(cold_site, "the site is cold") \
  row(outside_coverage, "hotter sites already cover the program's indirect branches") \
  row(cold_function, "the function runs too rarely") \
  row(predictable, "the site is predictable") \
  row(below_min_count, "too few executions") \
  row(below_min_share, "too small a share") \
  row(too_many_targets, "the site has its most targets already") \
  row(unprofitable, "the guard costs more than it saves") \
  row(over_budget, "the growth budget is spent") \
  row(excluded_by_option, "excluded by an option") \
  row(bisection, "outside the range of skip and limit") \
  row(not_optimized, "the function is not optimized for speed") \
  row(never_returns, "the call does not return") \
  row(must_be_tail_call, "the call must stay a tail call") \
  row(target_unavailable, "target unavailable") \
  row(ambiguous_target, "several functions have the target's name") \
  row(self_call, "the function would call itself") \
  row(return_type, "return type mismatch") \
  row(argument_count, "argument count mismatch") \
  row(argument_type, "argument type mismatch") \
  row(calling_convention, "calling convention mismatch") \
  row(returns_twice, "the target returns twice") \
  row(always_inline, "the target is always_inline") \
  row(not_cloneable, "the function cannot be cloned") \
  row(interposable, "another definition may replace the function") \
  row(may_keep_dead_code, "the guard could keep an unused function in the link")
// clang-format on

#define CALLHEAT_REFUSAL_NAME(name, message) name,
enum class refusal : std::uint8_t { CALLHEAT_REFUSALS(CALLHEAT_REFUSAL_NAME) };

constexpr const char *get_message(refusal reason) {
#define CALLHEAT_REFUSAL_MESSAGE(name, message) message,
  constexpr const char *messages[] = {CALLHEAT_REFUSALS(CALLHEAT_REFUSAL_MESSAGE)};
  const auto index = std::to_underlying(reason);
  return index < std::size(messages) ? messages[index] : "unknown reason";
}

}  // namespace callheat
