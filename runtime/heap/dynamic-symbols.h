// SPDX-License-Identifier: MIT
// Searches the dynamic symbol tables of the loaded modules. dlsym cannot serve here: it allocates
// when it fails, changes the result of dlerror, and skips non-default versions, such as those of
// libc_malloc_debug.so.
#pragma once

#include <cstdint>
#include <link.h>
#include <span>

namespace callheat {

struct symbol_binding {
  std::uint32_t name_hash;
  // What a module gets for the symbol's address: the first definition, or the executable's PLT
  // entry if that is the canonical address. 0 if no module has the symbol.
  std::uintptr_t address;
  bool is_defined_by_executable;

  // The first shared library that defines it, and the definition. Null if there is none.
  const char *library_path;
  std::uintptr_t library_base;
  ElfW(Sym) * entry;
  int entry_protection;  // PROT_ flags of the segment that holds `entry`.

  std::uintptr_t get_library_definition() const;
};

// Fills in an element of `bindings` for each of `names`.
void find_symbols(std::span<const char *const> names, std::span<symbol_binding> bindings);

// Makes later lookups in one library find `targets[N]` for `bindings[N]`. Skips null entries.
// Returns false if the library's symbol table cannot be written.
bool redirect_symbols(std::span<const symbol_binding> bindings,
                      std::span<const std::uintptr_t> targets);

// Independent of the C library's string functions, which a program or sanitizer may replace.
constexpr const char *skip_prefix(const char *text, const char *prefix) {
  while (*prefix)
    if (*text++ != *prefix++)
      return nullptr;
  return text;
}

}  // namespace callheat
