// SPDX-License-Identifier: MIT
// The live counts file, which a training process maps and counts in. It is valid at every instant,
// so the process may end in any way. Its parts are the header, the layout rows, the committed
// counters, the counters and the records. docs/profile-format.md describes each.
#pragma once

#include "callheat/profile-format.h"

namespace callheat {

constexpr std::uint64_t live_version = 2;
constexpr std::uint64_t page_bytes = 4096;
constexpr std::uint64_t max_live_file_bytes = std::uint64_t{2} << 30;

constexpr std::uint64_t mix_hash(std::uint64_t hash, std::uint64_t value) {
  const std::uint64_t product = (hash ^ value) * 0x9e3779b97f4a7c15;
  return product ^ product >> 32;
}

constexpr std::uint64_t round_up_to_page(std::uint64_t bytes) {
  return (bytes + page_bytes - 1) / page_bytes * page_bytes;
}

// A counter_row whose counters are given by their index among the module's.
struct layout_row {
  std::uint64_t function;
  std::uint64_t detail;
  std::uint64_t size;
  std::uint64_t first_counter;

  constexpr std::uint64_t add_to_checksum(std::uint64_t checksum) const {
    return mix_hash(mix_hash(mix_hash(mix_hash(checksum, function), detail), size), first_counter);
  }
};

// A counter of the `time` array holds the number of runs in this many low bits, and above them the
// sum of the function's positions in the order of first runs.
constexpr unsigned run_count_bits = 28;

// The low bits of a record's `caller` hold the index of the thread that counts in it.
constexpr std::uint64_t thread_index_mask = 0xff;

struct record_key {
  std::uint64_t key;  // An id and a count_kind. Written last: 0 marks an unfinished record.
  std::uint64_t value;
  std::uint64_t detail;
  std::uint64_t caller;
  bool operator==(const record_key &) const = default;
};

struct live_record : record_key {
  // At a site, executions and mispredictions; for a heap context, statistics `value` and `value+1`.
  std::uint64_t counts[2];
  std::uint64_t committed[2];  // What __gcov_reset restores.
};

// What is the same in all files of one executable or shared library.
struct live_layout {
  std::uint64_t row_count;
  std::uint64_t counter_bytes;  // A multiple of page_bytes.
  std::uint64_t checksum;       // Of the rows, starting from counter_bytes.
  bool operator==(const live_layout &) const = default;

  constexpr std::uint64_t get_committed_offset() const;
  constexpr std::uint64_t get_counters_offset() const {
    return get_committed_offset() + counter_bytes;
  }
  constexpr std::uint64_t get_record_offset(std::uint64_t index) const {
    return get_counters_offset() + counter_bytes + index * sizeof(live_record);
  }
};

struct live_header {
  std::uint64_t magic;
  std::uint64_t version;
  live_layout layout;
  std::uint64_t record_capacity;
  std::uint64_t record_count;
  std::uint64_t is_discarding;  // After a region of interest, only the committed counts are valid.
  std::uint64_t error_number;   // Why a record could not be stored, or 0.
  std::uint64_t owner;          // The host and process id, on a file system without locks.
  std::uint64_t owner_token;    // With `owner_state`, lets a reloaded library find its old state.
  std::uint64_t owner_state;
  char module_name[64];

  // Whether a file of `size` bytes has the size that the header gives. A process that was killed
  // while doubling the capacity leaves a longer one.
  constexpr bool matches_size(std::uint64_t size) const {
    return size <= max_live_file_bytes && layout.row_count <= size &&
           layout.counter_bytes <= size && layout.counter_bytes % page_bytes == 0 &&
           record_capacity > 0 && record_capacity <= size && record_count <= record_capacity &&
           layout.get_record_offset(record_capacity) <= size &&
           size <= layout.get_record_offset(2 * record_capacity);
  }
};

constexpr std::uint64_t live_layout::get_committed_offset() const {
  return round_up_to_page(sizeof(live_header) + row_count * sizeof(layout_row));
}

}  // namespace callheat
