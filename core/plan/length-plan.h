// Chooses the fast paths of a library call from the lengths that it saw.
#pragma once

#include "core/plan/guard-plan.h"
#include "core/profile/function-profile.h"

namespace callheat {

// Lengths that one pair of overlapping accesses of `width` bytes covers; 1 to 3 take three bytes.
struct length_class {
  std::uint64_t low, high;
  unsigned width;
  std::uint64_t count = 0;
};

// For memcpy, memcmp and the other block functions, in the order of their tests. Counts are on the
// profile's scale.
std::vector<length_class> plan_length_classes(const site_profile &, unsigned max_width,
                                              const options &);

// How many bytes to examine inline before calling a string function; 0 for none.
unsigned plan_unrolled_bytes(const site_profile &, const options &,
                             double call_cycles = cost_model::library_call_cycles);

// The cost of a call to strspn or its kin. glibc keeps a small set in a vector register, and builds
// a table of a larger one in each call.
constexpr double estimate_span_cycles(std::size_t set_size) { return set_size <= 16 ? 20 : 60; }

// The largest block that glibc's malloc serves from the thread's cache.
constexpr std::uint64_t max_cached_bytes = 1024;
bool is_usually_cached_size(const site_profile &);

std::uint64_t count_lengths(const site_profile &, std::uint64_t low, std::uint64_t high);

}  // namespace callheat
