// Distinguishes code that is cold by its nature from code that training merely did not reach.
#pragma once

#include "compat/gcc-headers.h"

namespace callheat {

// By block index, for the current function: whether the block never ran, and is either reached only
// by an exception, calls a cold function, or can only end in a call that does not return.
std::vector<bool> find_cold_blocks();

// Whether the count comes from instrumentation, where 0 means that the code did not run.
bool is_instrumented_count(const profile_count &);

}  // namespace callheat
