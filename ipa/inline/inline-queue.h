// Inlines calls in the order of their benefit, after GCC's own inliner has run.
#pragma once

#include "gimple/driver/context.h"

#include "ipa/inline/inline-legality.h"

namespace callheat {

struct inline_policy {
  action what;
  const char *subject_prefix;
  // Cheap, and called before anything is estimated.
  std::function<bool(cgraph_edge *)> is_candidate;
  // 0 if the call is not to be inlined.
  std::function<double(cgraph_edge *)> compute_benefit;
};

proposals propose_inlining(inline_policy, const transform_context &);

// The estimated instructions of the unit or, with LTO, of the program.
std::uint64_t estimate_program_size();

}  // namespace callheat
