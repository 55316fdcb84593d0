// Copies a loop for one target of a call whose pointer does not change in it. In the copy the
// guard always holds, so that the target can be inlined and the loop optimized as a whole.
#pragma once

#include "core/plan/promotion-plan.h"

#include "compat/gcc-headers.h"

namespace callheat {

// The innermost loop around the call, if it can be copied and does not change the pointer.
std::optional<invariant_loop> find_invariant_loop(gcall *);

// Returns the call's copy, which is reached only if the pointer is the function's address.
gcall *version_loop(gcall *, tree function, profile_probability);

}  // namespace callheat
