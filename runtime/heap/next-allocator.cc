// SPDX-License-Identifier: MIT
#include "runtime/heap/next-allocator.h"

#include "runtime/heap/dynamic-symbols.h"

#include <algorithm>
#include <array>
#include <bit>

namespace callheat {

allocator_functions next_functions;

// The first call precedes the start of any thread.
void find_next_functions() {
  static constexpr std::array names = {
      "malloc",      "calloc",   "realloc",  "free", "malloc_usable_size",
      "malloc_trim", "mallinfo", "mallinfo2"};
  std::array<symbol_binding, names.size()> bindings;
  find_symbols(names, bindings);
  std::array<std::uintptr_t, names.size()> definitions;
  std::ranges::transform(bindings, definitions.begin(), &symbol_binding::get_library_definition);
  next_functions = std::bit_cast<allocator_functions>(definitions);
}

}  // namespace callheat
