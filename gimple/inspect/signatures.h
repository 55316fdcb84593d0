// Describes GCC's functions and calls in the terms of core/profile/signature.h.
#pragma once

#include "core/profile/signature.h"

#include "compat/gcc-headers.h"

namespace callheat {

signature compute_function_signature(tree decl);
signature compute_call_signature(const gcall *);

// The type for a direct call in place of `call`, to a target that needs conversions.
tree build_converted_type(const gcall *call, const signature &target);

}  // namespace callheat
