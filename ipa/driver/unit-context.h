// The stages of core/transforms.def that work on the unit, directly after GCC's profile pass.
#pragma once

#include "gimple/driver/context.h"

#include "ipa/profile/call-profiles.h"
#include "ipa/promote/dead-targets.h"
#include "ipa/promote/promote-apply.h"

namespace callheat {

// A body to optimize: a function of the unit, or a clone of one.
struct function_copy {
  cgraph_node *node;
  const unit_function *origin;
  const function_version *version;  // Null if it has no choices to make.

  // What this version does differently at the site; null if nothing.
  const site_choice *find_choice(std::uint32_t ordinal) const {
    return version && version->choices.contains(ordinal) ? &version->choices.at(ordinal) : nullptr;
  }
};

struct before_promotion : transform_context {
  target_table &targets;
  std::vector<function_copy> &copies;  // A transform appends its clones.
};

// On each copy in turn, which is the current function.
struct promotion_stage : transform_context {
  const function_copy &copy;
  const target_table &targets;
  const call_profiles &profiles;
  startup_checks &startup;
  guard_symbols &symbols;
};

struct after_promotion : transform_context {
  const std::vector<function_copy> &copies;
};

}  // namespace callheat
