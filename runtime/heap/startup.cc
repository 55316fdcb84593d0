// SPDX-License-Identifier: MIT
// Decides, before any constructor runs, what the runtime serves. It becomes active only if every
// small block is certain to come back to it; otherwise each call goes to the next allocator.
#include "runtime/heap/allocate.h"
#include "runtime/heap/c-functions.h"
#include "runtime/heap/dynamic-symbols.h"
#include "runtime/heap/hinted-call.h"
#include "runtime/heap/next-allocator.h"
#include "runtime/heap/page-pool.h"

#include <algorithm>
#include <array>
#include <string_view>

// What a name means in this link, after --wrap and the program's unexported definitions. 0 if
// nothing defines it.
#define CALLHEAT_GET_LINKED_ADDRESS(name)                                                          \
  [] {                                                                                             \
    std::uintptr_t address = 0;                                                                    \
    asm(".weak " name "\nmov " name "@GOTPCREL(%%rip), %0" : "=r"(address));                       \
    return address;                                                                                \
  }()

namespace callheat {
namespace {

using function_bindings = std::array<symbol_binding, heap_function_count>;

constexpr auto function_names = [] {
  std::array<const char *, heap_function_count> names;
  std::ranges::transform(heap_functions, names.begin(), &heap_function::name);
  return names;
}();

consteval std::size_t get_function_index(std::string_view name) {
  return std::ranges::find(function_names, name) - function_names.begin();
}

#define CALLHEAT_IS_UNWRAPPED(bindings, name)                                                      \
  (CALLHEAT_GET_LINKED_ADDRESS(name) == (bindings)[get_function_index(name)].address)

std::uintptr_t get_address(auto *function) { return reinterpret_cast<std::uintptr_t>(function); }

bool is_in_library(const symbol_binding &binding, const char *file_prefix) {
  const char *file_name = binding.library_path;
  for (const char *next = file_name; next && *next; next++)
    if (*next == '/')
      file_name = next + 1;
  return file_name && skip_prefix(file_name, file_prefix);
}

bool is_in_c_library(const symbol_binding &binding) { return is_in_library(binding, "libc.so."); }

// glibc's debugging aid fills every block, which needs glibc to serve them all.
bool requests_perturbation(char **environment) {
  for (; *environment; environment++) {
    if (skip_prefix(*environment, "MALLOC_PERTURB_="))
      return true;
    for (const char *text = skip_prefix(*environment, "GLIBC_TUNABLES="); text && *text; text++)
      if (skip_prefix(text, "glibc.malloc.perturb="))
        return true;
  }
  return false;
}

// Whether the executable exports the runtime's definitions, and glibc's come next.
bool are_c_functions_unreplaced(const function_bindings &bindings) {
  const auto is_own = [&](std::size_t index, auto *definition) {
    return bindings[index].address == get_address(definition);
  };
  std::size_t exported_count = 0;
  for (std::size_t index = 0; index < heap_function_count; index++) {
    if (heap_functions[index].is_operator())
      continue;
    // A program's own reallocarray, for systems that lack it, can only call realloc.
    if (index == get_function_index("reallocarray"))
      continue;
    if (!is_in_c_library(bindings[index]))
      return false;
    exported_count += bindings[index].is_defined_by_executable;
  }
  return exported_count == 4 && is_own(get_function_index("malloc"), callheat_malloc) &&
         is_own(get_function_index("calloc"), callheat_calloc) &&
         is_own(get_function_index("realloc"), callheat_realloc) &&
         is_own(get_function_index("free"), callheat_free) &&
         CALLHEAT_IS_UNWRAPPED(bindings, "malloc") && CALLHEAT_IS_UNWRAPPED(bindings, "calloc") &&
         CALLHEAT_IS_UNWRAPPED(bindings, "realloc") && CALLHEAT_IS_UNWRAPPED(bindings, "free");
}

// The standard operators call each other, so replacing one changes the meaning of the rest.
bool are_operators_unreplaced(const function_bindings &bindings) {
  for (std::size_t index = 0; index < heap_function_count; index++)
    if (const symbol_binding &binding = bindings[index];
        heap_functions[index].is_operator() &&
        (binding.is_defined_by_executable ||
         !(is_in_library(binding, "libstdc++.so") || is_in_library(binding, "libc++"))))
      return false;
  return CALLHEAT_IS_UNWRAPPED(bindings, "_Znwm") && CALLHEAT_IS_UNWRAPPED(bindings, "_Znam") &&
         CALLHEAT_IS_UNWRAPPED(bindings, "_ZdlPv") && CALLHEAT_IS_UNWRAPPED(bindings, "_ZdaPv") &&
         CALLHEAT_IS_UNWRAPPED(bindings, "_ZdlPvm") && CALLHEAT_IS_UNWRAPPED(bindings, "_ZdaPvm");
}

// A module that is opened with RTLD_DEEPBIND, and dlsym on a library's handle, find glibc's
// definitions before the executable's. So glibc's own symbols for the functions that take a block
// are made to name the runtime's.
bool redirect_c_library() {
  static constexpr std::array names = {"malloc_usable_size", "free",    "cfree",
                                       "__libc_free",        "realloc", "__libc_realloc"};
  const std::array<std::uintptr_t, names.size()> targets = {
      get_address(callheat_malloc_usable_size),
      get_address(callheat_free),
      get_address(callheat_free),
      get_address(callheat_free),
      get_address(callheat_realloc),
      get_address(callheat_realloc)};
  std::array<symbol_binding, names.size()> bindings;
  find_symbols(names, bindings);
  for (symbol_binding &binding : bindings)
    if (!is_in_c_library(binding))
      binding.entry = nullptr;
  return bindings[0].entry && bindings[0].address == targets[0] &&
         redirect_symbols(bindings, targets);
}

// Valgrind's Memcheck replaces functions without changing any symbol.
bool receives_calls() {
  void *(*volatile allocate)(std::size_t) =
      reinterpret_cast<void *(*)(std::size_t)>(CALLHEAT_GET_LINKED_ADDRESS("malloc"));
  void (*volatile release)(void *) =
      reinterpret_cast<void (*)(void *)>(CALLHEAT_GET_LINKED_ADDRESS("free"));
  release(allocate(1));
  return has_received_allocation();
}

bool activate_heap() {
  initialize_heap_registry();
  small_heap.c_functions.max_block_bytes = max_linear_bytes;
  if (receives_calls() && redirect_c_library()) {
    initialize_page_pool();
    return true;
  }
  small_heap.c_functions.max_block_bytes = 0;
  return false;
}

// An allocator that replaces an operator gets the hints if it also has the `__hot_cold_t` overload.
void route_hints_to_overloads(const function_bindings &bindings) {
#define CALLHEAT_NEW_OPERATORS(row)                                                                \
  row("_Znwm") row("_Znam") row("_ZnwmRKSt9nothrow_t") row("_ZnamRKSt9nothrow_t")                  \
      row("_ZnwmSt11align_val_t") row("_ZnamSt11align_val_t")                                      \
          row("_ZnwmSt11align_val_tRKSt9nothrow_t") row("_ZnamSt11align_val_tRKSt9nothrow_t")
#define CALLHEAT_OVERLOAD_NAME(name) name CALLHEAT_HOT_COLD_SUFFIX,
#define CALLHEAT_OVERLOAD_ROW(name)                                                                \
  {get_function_index(name), CALLHEAT_GET_LINKED_ADDRESS(name CALLHEAT_HOT_COLD_SUFFIX)},
  static constexpr std::array names = {CALLHEAT_NEW_OPERATORS(CALLHEAT_OVERLOAD_NAME)};
  const std::pair<std::size_t, std::uintptr_t> linked_overloads[] = {
      CALLHEAT_NEW_OPERATORS(CALLHEAT_OVERLOAD_ROW)};
  std::array<symbol_binding, names.size()> overloads;
  find_symbols(names, overloads);
  for (std::size_t row = 0; row < names.size(); row++) {
    const auto [index, linked_address] = linked_overloads[row];
    const symbol_binding &plain = bindings[index];
    const symbol_binding &overload = overloads[row];
    std::uintptr_t address = 0;
    if (!plain.is_defined_by_executable && overload.library_path == plain.library_path)
      address = overload.get_library_definition();
    else if (plain.is_defined_by_executable &&
             (overload.is_defined_by_executable || !overload.entry))
      address = linked_address;
    if (address)
      hint_routes[index] = {plain.address, address};
  }
}

void start_runtime(int /*argc*/, char ** /*argv*/, char **environment) {
  get_next_allocator();
  function_bindings bindings;
  find_symbols(function_names, bindings);
  const bool is_active = !requests_perturbation(environment) &&
                         are_c_functions_unreplaced(bindings) && activate_heap();
  const bool serves_operators = is_active && are_operators_unreplaced(bindings);
  if (serves_operators)
    small_heap.operators.max_block_bytes = max_linear_bytes;
  else if (bindings[get_function_index("_Znwm")].address)
    route_hints_to_overloads(bindings);
  for (std::size_t index = 0; index < heap_function_count; index++)
    if (heap_functions[index].is_operator() ? serves_operators : is_active)
      hint_routes[index].callee = bindings[index].address;
  if (const symbol_binding &binding = bindings[get_function_index("reallocarray")];
      binding.is_defined_by_executable || !is_in_c_library(binding))
    hint_routes[get_function_index("reallocarray")].callee = 0;
}

}  // namespace

// The link names this symbol to pull the runtime out of its archive.
extern "C" [[gnu::section(".preinit_array"), gnu::used]] constexpr auto *callheat_heap_startup =
    start_runtime;

}  // namespace callheat
