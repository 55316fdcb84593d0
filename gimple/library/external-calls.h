// The hot calls into shared libraries. They are changed after inlining and the loop passes, so that
// GCC has expanded constant lengths and _FORTIFY_SOURCE has checked what it can.
#pragma once

#include "gimple/driver/context.h"

namespace callheat {

// For the current function. Empty if a sanitizer has to see each call.
std::vector<gcall *> collect_external_calls(const options &);

}  // namespace callheat
