// Gives a function that has changed since training the counts of its unchanged parts.
#pragma once

#include "core/profile/function-profile.h"

#include "compat/gcc-headers.h"

namespace callheat {

// After GCC's profile pass. `trained` is the profile of the body `trained_key`. Sets the counts of
// `node`, and points the annotations of its matched sites at that body's. Returns false, with no
// change, if the bodies have too little in common.
bool apply_stale_profile(cgraph_node *node, id trained_key, const function_profile &trained);

}  // namespace callheat
