// SPDX-License-Identifier: MIT
// What `callheat_hinted_call` does for each of `heap_functions`. Start-up fills it in.
#pragma once

#include "callheat/heap-functions.h"

#include <cstdint>
#include <iterator>

namespace callheat {

constexpr std::size_t heap_function_count = std::size(heap_functions);

struct hint_route {
  // A hint applies only to a call of this address. 0 if it never applies.
  std::uintptr_t callee;
  // The `__hot_cold_t` overload of a replaced operator, or 0 if the runtime serves the call.
  std::uintptr_t overload;
};
extern hint_route hint_routes[heap_function_count];

}  // namespace callheat
