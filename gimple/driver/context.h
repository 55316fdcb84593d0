// What a transform may read, and the stages of core/transforms.def that need nothing more.
#pragma once

#include "gimple/driver/proposal.h"
#include "gimple/sites/trained-sites.h"

namespace callheat {

struct transform_context {
  const options &opts;
  const trained_sites &sites;
  // The estimated instructions that transforms of this kind may still add. The driver updates it.
  const std::uint64_t &size_budget;
};

// Stages on the current function.
struct counts_loaded : transform_context {};  // Directly after GCC's profile pass.
// After inlining, and again before vectorizing and expanding.
struct count_refresh : transform_context {};
struct before_jump_threading : transform_context {};  // After the first value numbering.
struct before_switch_lowering : transform_context {};
struct before_tail_calls : transform_context {};

// Stages on the call graph. With LTO all but the first run in the link, where no body is available.
struct before_profile : transform_context {};  // In training too.
struct after_symbol_resolution : transform_context {};
struct before_constant_propagation : transform_context {};
struct before_inlining : transform_context {};
struct after_inlining : transform_context {};

}  // namespace callheat
