// SPDX-License-Identifier: MIT
// The C library's functions that can get a fast path. The plugin and the training runtime both read
// this table.
#pragma once

#include <cstdint>

namespace callheat {

// The functions of a family share a fast path: `plan_FAMILY` in gimple/library/.
// clang-format off
#define CALLHEAT_LIBRARY_FAMILIES(row)                                                             \
  row(block_copy) row(block_fill) row(block_compare) row(string_length) row(string_compare)        \
  row(character_search) row(set_span) row(character_class) row(character_conversion)               \
  row(string_format)
// clang-format on

#define CALLHEAT_ENUMERATOR(name, ...) name,
enum class library_family : std::uint8_t { CALLHEAT_LIBRARY_FAMILIES(CALLHEAT_ENUMERATOR) };

// Columns: name, GCC's built-in, its fortified built-in, family, generation (see site-kinds.h),
// index of the length argument or -1, and for a character class its bit in glibc's table on a
// little-endian machine.
// clang-format off
#define CALLHEAT_LIBRARY_FUNCTIONS(row)                                       \
  row(memcpy,   MEMCPY,   MEMCPY_CHK,   block_copy,           0,  2, 0)       \
  row(memmove,  MEMMOVE,  MEMMOVE_CHK,  block_copy,           0,  2, 0)       \
  row(memset,   MEMSET,   MEMSET_CHK,   block_fill,           0,  2, 0)       \
  row(memcmp,   MEMCMP,   NONE,         block_compare,        0,  2, 0)       \
  row(strcmp,   STRCMP,   NONE,         string_compare,       0, -1, 0)       \
  row(strncmp,  STRNCMP,  NONE,         string_compare,       0,  2, 0)       \
  row(strlen,   STRLEN,   NONE,         string_length,        0, -1, 0)       \
  row(isalnum,  ISALNUM,  NONE,         character_class,      0, -1, 0x8)     \
  row(isalpha,  ISALPHA,  NONE,         character_class,      0, -1, 0x400)   \
  row(isblank,  ISBLANK,  NONE,         character_class,      0, -1, 0x1)     \
  row(iscntrl,  ISCNTRL,  NONE,         character_class,      0, -1, 0x2)     \
  row(isdigit,  ISDIGIT,  NONE,         character_class,      0, -1, 0x800)   \
  row(isgraph,  ISGRAPH,  NONE,         character_class,      0, -1, 0x8000)  \
  row(islower,  ISLOWER,  NONE,         character_class,      0, -1, 0x200)   \
  row(isprint,  ISPRINT,  NONE,         character_class,      0, -1, 0x4000)  \
  row(ispunct,  ISPUNCT,  NONE,         character_class,      0, -1, 0x4)     \
  row(isspace,  ISSPACE,  NONE,         character_class,      0, -1, 0x2000)  \
  row(isupper,  ISUPPER,  NONE,         character_class,      0, -1, 0x100)   \
  row(isxdigit, ISXDIGIT, NONE,         character_class,      0, -1, 0x1000)  \
  row(tolower,  TOLOWER,  NONE,         character_conversion, 0, -1, 0)       \
  row(toupper,  TOUPPER,  NONE,         character_conversion, 0, -1, 0)       \
  row(strchr,   STRCHR,   NONE,         character_search,     1, -1, 0)       \
  row(memchr,   MEMCHR,   NONE,         character_search,     1,  2, 0)       \
  row(strspn,   STRSPN,   NONE,         set_span,             1, -1, 0)       \
  row(strcspn,  STRCSPN,  NONE,         set_span,             1, -1, 0)       \
  row(strpbrk,  STRPBRK,  NONE,         set_span,             1, -1, 0)       \
  row(sprintf,  SPRINTF,  SPRINTF_CHK,  string_format,        1, -1, 0)       \
  row(snprintf, SNPRINTF, SNPRINTF_CHK, string_format,        1, -1, 0)
// clang-format on

enum class library_function : std::uint8_t { CALLHEAT_LIBRARY_FUNCTIONS(CALLHEAT_ENUMERATOR) };

struct library_function_info {
  library_family family;
  unsigned generation;
  int length_argument;
  unsigned class_mask;

  // How many leading arguments decide where the function stops scanning.
  constexpr unsigned count_scan_arguments() const {
    using enum library_family;
    return family == string_compare || family == character_search || family == set_span
               ? 2
               : family == string_length;
  }
};

#define CALLHEAT_INFO(name, built_in, fortified, family, ...) {library_family::family, __VA_ARGS__},
constexpr library_function_info library_function_table[] = {
    CALLHEAT_LIBRARY_FUNCTIONS(CALLHEAT_INFO)};

constexpr const library_function_info &get_info(library_function function) {
  return library_function_table[static_cast<unsigned>(function)];
}

}  // namespace callheat
