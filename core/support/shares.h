// Arithmetic on counts whose products do not fit in a word.
#pragma once

#include <algorithm>
#include <cstdint>

namespace callheat {

// What `part` of `whole` comes to when the whole is `total` instead. Never more than `total`.
inline std::uint64_t rescale_count(std::uint64_t part, __uint128_t whole, std::uint64_t total) {
  return whole ? static_cast<std::uint64_t>(std::min<__uint128_t>(part, whole) * total / whole) : 0;
}

inline bool is_below_percent(std::uint64_t part, std::uint64_t whole, std::uint64_t percent) {
  return __uint128_t{part} * 100 < __uint128_t{whole} * percent;
}

}  // namespace callheat
