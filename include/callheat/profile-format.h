// SPDX-License-Identifier: MIT
// The entries of a profile, and the merged counts file that stores them: a header, then sorted
// entries. Every count merges by addition. docs/profile-format.md describes each kind.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <tuple>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace callheat {

constexpr std::uint32_t profile_version = 1;

// An id names a function, symbol, site or context. Its low byte is free to hold a kind.
using id = std::uint64_t;
constexpr id id_mask = ~id{0xff};

// Profiles store these numbers.
enum class count_kind : std::uint8_t {
  gcov_counter = 1,
  gcov_top_value = 2,
  gcov_peak = 3,
  call_target = 4,
  imported_target = 5,
  caller_target = 6,
  misprediction = 7,
  site_value = 8,
  context = 9,
  context_figure = 10,
  lost_run = 11,
  module_name = 12,
};

// What the id of an entry names.
enum class count_owner : std::uint8_t { unknown, function, site, context, module };

constexpr count_owner get_count_owner(count_kind kind) {
  switch (kind) {
  case count_kind::gcov_counter:
  case count_kind::gcov_top_value:
  case count_kind::gcov_peak:
    return count_owner::function;
  case count_kind::call_target:
  case count_kind::imported_target:
  case count_kind::caller_target:
  case count_kind::misprediction:
  case count_kind::site_value:
    return count_owner::site;
  case count_kind::context:
  case count_kind::context_figure:
    return count_owner::context;
  case count_kind::lost_run:
  case count_kind::module_name:
    return count_owner::module;
  }
  return count_owner::unknown;
}

constexpr std::uint64_t make_key(id owner, count_kind kind) {
  return (owner & id_mask) | static_cast<std::uint8_t>(kind);
}

// GCC's counter arrays. gimple/gcov/ checks the numbers against gcov-counter.def.
enum class gcov_array : std::uint8_t { arcs, interval, pow2, top, indirect, average, ior, time };
constexpr unsigned gcov_array_count = 8;

// Which counters of a function an entry belongs to: its `detail`.
constexpr std::uint64_t encode_gcov_detail(std::uint32_t cfg_checksum, gcov_array array,
                                           unsigned index) {
  return std::uint64_t{cfg_checksum} << 32 | static_cast<unsigned>(array) << 28 | index;
}
constexpr unsigned max_gcov_counters = 1U << 28;
constexpr std::uint32_t get_cfg_checksum(std::uint64_t detail) { return detail >> 32; }
constexpr gcov_array get_gcov_array(std::uint64_t detail) {
  return static_cast<gcov_array>(detail / max_gcov_counters % gcov_array_count);
}
// A histogram in the `top` array has this many counters, of which the first is its total.
constexpr unsigned top_histogram_words = 3;

enum class heap_statistic : std::uint8_t {
  allocations = 0,
  bytes = 1,
  accesses = 2,
  kilobyte_ticks = 3,
  run_ticks = 4,
  runs = 5,
};

struct count_entry {
  std::uint64_t key;  // An id, with a count_kind in its low byte.
  std::uint64_t value;
  std::uint64_t detail;
  std::uint64_t count;

  id owner() const { return key & id_mask; }
  count_kind kind() const { return static_cast<count_kind>(key); }
  bool operator<(const count_entry &other) const {
    return std::tie(key, value, detail) < std::tie(other.key, other.value, other.detail);
  }
};

constexpr std::uint64_t counts_magic = 0x746165686c6c6163;  // "callheat"

struct counts_header {
  std::uint64_t magic = counts_magic;
  std::uint64_t version = profile_version;
  std::uint64_t entries = 0;
  std::uint64_t checksum = 0;
};

constexpr std::uint64_t add_saturating(std::uint64_t a, std::uint64_t b) {
  return a + b < a ? UINT64_MAX : a + b;
}

}  // namespace callheat
