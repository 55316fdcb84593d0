// The benefit of inlining a call, and the limits on its caller's size and frame.
#pragma once

#include "core/options.h"

#include <cstdint>

namespace callheat {

struct inline_candidate {
  std::uint64_t count = 0;
  int growth = 0;         // In estimated instructions.
  double saved_time = 0;  // In GCC's time units: what the known arguments save in the callee.
};

// Cycles saved for each instruction added; 0 if the call is not to be inlined as a hot one.
double compute_inline_benefit(const inline_candidate &, const options &);

// A call that training executed rarely or never.
struct rare_inline_candidate {
  std::uint64_t count = 0;
  double frequency = 0;  // Executions for each call of its function; 0 if unknown.
  int growth = 0;
  int max_growth = 0;             // What GCC allows for this callee without a profile.
  bool is_executed_once = false;  // Its function is, like main or a static constructor.
};

// Only orders such calls among themselves; 0 if GCC would not inline it without a profile either.
double compute_rare_inline_benefit(const rare_inline_candidate &);

// A quantity of the caller that inlining increases, with GCC's parameters for it.
struct caller_growth {
  std::int64_t initial = 0;  // Before any inlining.
  std::int64_t result = 0;   // With this call inlined.
  std::int64_t large = 0;    // A result up to this is always allowed.
  std::int64_t max_growth_percent = 0;

  bool is_within_limit() const;
};

// Whether a function that may be recursive can have a frame of `frame_bytes`, when it has
// `stock_frame_bytes` without callheat. Every level of the recursion pays for the difference.
bool is_recursive_frame_allowed(std::int64_t frame_bytes, std::int64_t stock_frame_bytes);

std::uint64_t compute_inline_budget(std::uint64_t program_size, const options &);

}  // namespace callheat
