// SPDX-License-Identifier: MIT
// Block sizes: multiples of 16 up to 1 KiB, then 16 sizes for each doubling up to 8 KiB. A size
// that is a multiple of a power of two rounds up to a class size that is one too.
#pragma once

#include "callheat/heap-layout.h"

#include <bit>

namespace callheat {

constexpr std::size_t max_small_bytes = 8192;
constexpr unsigned linear_class_count = max_linear_bytes >> class_step_bits;
constexpr unsigned classes_per_doubling = 16;

// `bytes` is from 1 to max_small_bytes.
constexpr unsigned get_size_class(std::size_t bytes) {
  if (bytes <= max_linear_bytes)
    return (bytes - 1) >> class_step_bits;
  const unsigned doublings = std::bit_width((bytes - 1) / max_linear_bytes) - 1;
  const std::size_t step_index =
      ((bytes - 1) >> doublings) * classes_per_doubling / max_linear_bytes;
  return linear_class_count + (doublings - 1) * classes_per_doubling + step_index;
}

constexpr std::size_t get_class_bytes(unsigned size_class) {
  if (size_class < linear_class_count)
    return (size_class + 1) << class_step_bits;
  const unsigned index = size_class - linear_class_count;
  const std::size_t step = max_linear_bytes / classes_per_doubling << index / classes_per_doubling;
  return (classes_per_doubling + index % classes_per_doubling + 1) * step;
}

static_assert(get_class_bytes(size_class_count - 1) == max_small_bytes);
static_assert([] {
  for (unsigned size_class = 1; size_class < size_class_count; size_class++)
    if (get_size_class(get_class_bytes(size_class - 1) + 1) != size_class ||
        get_size_class(get_class_bytes(size_class)) != size_class)
      return false;
  return true;
}());

}  // namespace callheat
