// SPDX-License-Identifier: MIT
#include "runtime/profile/library-calls.h"

#include <bit>

// Only their addresses are used, and a program without a C library must link.
#define CALLHEAT_DECLARE_WEAK(name, ...) extern "C" [[gnu::weak]] void weak_##name() asm(#name);
CALLHEAT_LIBRARY_FUNCTIONS(CALLHEAT_DECLARE_WEAK)

namespace callheat {
namespace {

// A bit for each library_function that the program gets from the shared C library.
std::uint64_t functions_in_libc;
static_assert(std::size(library_function_table) <= 64);

bool is_printf_customized() {
  for (const module_state *module = this_module ? load(this_module->process->modules) : nullptr;
       module; module = module->next)
    if (module->image.customizes_printf)
      return true;
  return false;
}

bool is_in_set(char byte, const char *set) {
  while (*set && *set != byte)
    set++;
  return *set;
}

bool is_last_byte(library_function function, const char *first, std::uintptr_t second,
                  std::size_t index) {
  const char byte = first[index];
  const auto *other = reinterpret_cast<const char *>(second);
  switch (get_info(function).family) {
  case library_family::string_compare:
    return !byte || byte != other[index];
  case library_family::character_search:
    return byte == static_cast<char>(second) || (!byte && function == library_function::strchr);
  case library_family::set_span:
    return !byte || is_in_set(byte, other) != (function == library_function::strspn);
  default:
    return !byte;
  }
}

}  // namespace

void find_library_functions(std::span<const char> libc_code) {
#define CALLHEAT_ADDRESS(name, ...) reinterpret_cast<const char *>(&weak_##name),
  const char *const addresses[] = {CALLHEAT_LIBRARY_FUNCTIONS(CALLHEAT_ADDRESS)};
  for (std::size_t index = 0; index < std::size(addresses); index++)
    if (libc_code.data() <= addresses[index] &&
        addresses[index] < libc_code.data() + libc_code.size())
      functions_in_libc |= std::uint64_t{1} << index;
}

bool is_standard_function(library_function function) {
  return functions_in_libc >> static_cast<unsigned>(function) & 1 &&
         (get_info(function).family != library_family::string_format || !is_printf_customized());
}

std::size_t measure_call_length(library_function function, const char *first, std::uintptr_t second,
                                std::size_t length_argument) {
  std::size_t length = length_argument;
  if (const library_function_info &info = get_info(function); info.count_scan_arguments() > 0) {
    const std::size_t limit = info.length_argument < 0 ? SIZE_MAX : length_argument;
    std::size_t index = 0;
    while (index < std::min(limit, max_exact_length + 1) &&
           !is_last_byte(function, first, second, index))
      index++;
    length = std::min(index + 1, limit);
  }
  return length <= max_exact_length ? length
                                    : std::bit_ceil(std::min<std::size_t>(length, 1U << 31));
}

}  // namespace callheat
