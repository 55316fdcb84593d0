// SPDX-License-Identifier: MIT
// The allocation and release functions whose calls the plugin passes to the heap runtime.
#pragma once

#include <cstdint>

// The runtime's one exported entry point:
//
//   word callheat_hinted_call(word first, word second, word third, word callee, word index,
//                             word hint)
//
// performs `callee(first, second, third)`, where `callee` is the address that the calling module
// has for `heap_functions[index]`, and `hint` is a `temperature`. Only append to the table.
#define CALLHEAT_HINTED_CALL_SYMBOL "callheat_hinted_call"

// Appended to the mangled name of an operator new, it gives the overload that takes a temperature.
#define CALLHEAT_HOT_COLD_SUFFIX "12__hot_cold_t"

namespace callheat {

enum class heap_operation : std::uint8_t {
  allocate,
  allocate_zeroed,
  allocate_indirectly,  // Stores the block through the first argument, and returns a status.
  resize,
  release,
};

struct heap_function {
  const char *name;
  heap_operation operation;
  unsigned argument_count;
  // Indices of arguments, or -1. The block's size is the product of the first two.
  int size_argument = -1;
  int factor_argument = -1;
  int alignment_argument = -1;
  // The runtime checks at start-up that the link has not wrapped or replaced it.
  bool is_inlinable = false;

  constexpr bool is_operator() const { return name[0] == '_'; }
};

inline constexpr heap_function heap_functions[] = {
    {"malloc", heap_operation::allocate, 1, 0, -1, -1, true},
    {"calloc", heap_operation::allocate_zeroed, 2, 0, 1, -1, true},
    {"realloc", heap_operation::resize, 2, 1},
    {"reallocarray", heap_operation::resize, 3, 1, 2},
    {"aligned_alloc", heap_operation::allocate, 2, 1, -1, 0},
    {"memalign", heap_operation::allocate, 2, 1, -1, 0},
    {"posix_memalign", heap_operation::allocate_indirectly, 3, 2, -1, 1},
    {"free", heap_operation::release, 1, -1, -1, -1, true},
    {"_Znwm", heap_operation::allocate, 1, 0, -1, -1, true},
    {"_Znam", heap_operation::allocate, 1, 0, -1, -1, true},
    {"_ZnwmRKSt9nothrow_t", heap_operation::allocate, 2, 0},
    {"_ZnamRKSt9nothrow_t", heap_operation::allocate, 2, 0},
    {"_ZnwmSt11align_val_t", heap_operation::allocate, 2, 0, -1, 1},
    {"_ZnamSt11align_val_t", heap_operation::allocate, 2, 0, -1, 1},
    {"_ZnwmSt11align_val_tRKSt9nothrow_t", heap_operation::allocate, 3, 0, -1, 1},
    {"_ZnamSt11align_val_tRKSt9nothrow_t", heap_operation::allocate, 3, 0, -1, 1},
    {"_ZdlPv", heap_operation::release, 1, -1, -1, -1, true},
    {"_ZdaPv", heap_operation::release, 1, -1, -1, -1, true},
    {"_ZdlPvm", heap_operation::release, 2, -1, -1, -1, true},
    {"_ZdaPvm", heap_operation::release, 2, -1, -1, -1, true},
    {"_ZdlPvRKSt9nothrow_t", heap_operation::release, 2},
    {"_ZdaPvRKSt9nothrow_t", heap_operation::release, 2},
    {"_ZdlPvSt11align_val_t", heap_operation::release, 2},
    {"_ZdaPvSt11align_val_t", heap_operation::release, 2},
    {"_ZdlPvmSt11align_val_t", heap_operation::release, 3},
    {"_ZdaPvmSt11align_val_t", heap_operation::release, 3},
    {"_ZdlPvSt11align_val_tRKSt9nothrow_t", heap_operation::release, 3},
    {"_ZdaPvSt11align_val_tRKSt9nothrow_t", heap_operation::release, 3},
};

}  // namespace callheat
