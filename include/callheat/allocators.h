// SPDX-License-Identifier: MIT
// The hint that an allocation passes to the allocator.
#pragma once

#include <cstdint>

namespace callheat {

// The values are those of LLVM's and tcmalloc's `__hot_cold_t`.
enum class temperature : std::uint8_t { neither = 0, cold = 1, hot = 254 };

}  // namespace callheat
