// SPDX-License-Identifier: MIT
// The sections in which the linker gathers the data of the module's units.
#pragma once

#include "runtime/profile/runtime.h"

#define CALLHEAT_PADDING_SECTION "callheat_counter_padding"

// Columns: the type of an element, a name for the bounds, and the section.
// clang-format off
#define CALLHEAT_SECTIONS(row)                                                                     \
  row(std::uint64_t, counters, CALLHEAT_COUNTER_SECTION)                                           \
  row(std::uint64_t, padding, CALLHEAT_PADDING_SECTION)                                            \
  row(unit_row, units, CALLHEAT_UNIT_SECTION)                                                      \
  row(counter_row, layout, CALLHEAT_LAYOUT_SECTION)                                                \
  row(entry_state, entries, CALLHEAT_ENTRY_SECTION)                                                \
  row(libgcov_row, libgcov, CALLHEAT_LIBGCOV_SECTION)                                              \
  row(std::uint64_t, resets, CALLHEAT_RESET_SECTION)                                               \
  row(std::uint64_t, printf_marks, CALLHEAT_PRINTF_SECTION)
// clang-format on

// GNU ld lists a section's bounds among the dynamic symbols, unless a second object also declares
// them hidden. So two objects include this header.
#define CALLHEAT_HIDE_BOUNDS(type, name, section)                                                  \
  asm(".hidden __start_" section ", __stop_" section);
CALLHEAT_SECTIONS(CALLHEAT_HIDE_BOUNDS)

namespace callheat {

module_image describe_image(const char *path);

}  // namespace callheat
