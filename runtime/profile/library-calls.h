// SPDX-License-Identifier: MIT
// What the probe of a call to the C library records.
#pragma once

#include "runtime/profile/runtime.h"

namespace callheat {

// False if a program's own definition, a wrapper, a sanitizer or a custom conversion of printf must
// keep getting every call.
bool is_standard_function(library_function);

// The bytes that the call has to look at, rounded as include/callheat/hooks.h says. Reads no byte
// that the call itself does not.
std::size_t measure_call_length(library_function, const char *first, std::uintptr_t second,
                                std::size_t length_argument);

}  // namespace callheat
