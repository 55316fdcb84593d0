// SPDX-License-Identifier: MIT
// The data that a training build and its runtime share. The plugin emits each structure as 64-bit
// words, and passes each argument of a hook as one.
#pragma once

#include "callheat/library-functions.h"

#include <cstddef>
#include <cstdint>

namespace callheat {

// The sections in which the linker gathers the data of all units.
#define CALLHEAT_UNIT_SECTION "callheat_unit_rows"
#define CALLHEAT_LAYOUT_SECTION "callheat_counter_rows"
#define CALLHEAT_LIBGCOV_SECTION "callheat_libgcov_rows"
#define CALLHEAT_ENTRY_SECTION "callheat_entry_states"
// The counters themselves. The runtime maps the counts file over this section.
#define CALLHEAT_COUNTER_SECTION "callheat_counter_words"
// One word for each unit that refers to __gcov_reset.
#define CALLHEAT_RESET_SECTION "callheat_reset_marks"
// One word for each unit that registers its own conversions for printf.
#define CALLHEAT_PRINTF_SECTION "callheat_printf_marks"

struct unit_row {
  const char *directory;  // The profile directory.
  const char *index;      // The unit's names and sites, as text.
  std::uint64_t index_size;
  std::uint64_t index_hash;
  std::uint64_t recording_site_count;
};

// One for each of gcov's counter arrays.
struct counter_row {
  std::uint64_t function;
  std::uint64_t detail;  // encode_gcov_detail() of the first counter.
  std::uint64_t size;
  std::uint64_t *counters;
};

// One for each unit whose .gcda file libgcov writes too.
struct libgcov_row {
  void (*dump)();
  void (*reset)();
};

// One for each function, which calls callheat_record_entry while `is_registered` is zero.
struct entry_state {
  std::uint64_t is_registered;
  std::uint64_t is_ordered;  // Whether its position in the order of first runs is recorded.
};

// Names for the addresses that a function or a variable refers to. Only code refers to a list, so
// the list keeps no dead code alive. `item_count` items follow this header.
struct symbol_list {
  std::uint64_t is_visited;
  symbol_list *next_pending;
  std::uint64_t item_count;
};
struct symbol_item {
  std::uint64_t symbol;  // An id, plus `symbol_is_declared`; or 0 if `address` is a symbol_list.
  std::uintptr_t address;
};
constexpr std::uint64_t symbol_is_declared = 1;

struct site_node;

// One for each site that has a probe.
struct site_state {
  std::uint64_t site;
  std::uint64_t is_atomic;  // Whether its unit has atomic counters, and so exact counts in threads.
  std::int64_t skip;  // A sampled site decrements this, and calls its hook when it is negative.
  std::uint64_t history;
  std::uint64_t sample_count;
  site_node *node;
};

// The array `callheat_callers` holds the site of the latest direct call to a function that may have
// an indirect call. A unit with atomic counters uses one cache line of it for each thread, selected
// by the page of the thread pointer; other units use the first word.
constexpr unsigned caller_line_words = 8;
constexpr unsigned caller_words = 1024 * caller_line_words;

// Lengths up to this are recorded exactly, longer ones as the next power of two.
constexpr std::uint64_t max_exact_length = 64;

// The shadow stack of the heap profiler, a thread-local variable that the instrumented units of a
// module share. A frame holds the site of the call in progress; in its low bits the runtime caches
// the frame's context.
constexpr unsigned shadow_frames = 256;
constexpr std::uint64_t frame_site_mask = ~std::uint64_t{0} << 24;
struct shadow_stack {
  std::uint64_t depth;
  std::uint64_t frames[shadow_frames];
};

}  // namespace callheat
