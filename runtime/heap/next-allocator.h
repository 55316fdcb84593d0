// SPDX-License-Identifier: MIT
// The definitions that the program would have had without the runtime. While the runtime is active
// they are glibc's, and serve every block that is not small.
#pragma once

#include <cstddef>
#include <malloc.h>

namespace callheat {

struct allocator_functions {
  decltype(::malloc) *malloc;
  decltype(::calloc) *calloc;
  decltype(::realloc) *realloc;
  decltype(::free) *free;
  decltype(::malloc_usable_size) *malloc_usable_size;
  decltype(::malloc_trim) *malloc_trim;
  struct mallinfo (*mallinfo)();
  struct mallinfo2 (*mallinfo2)();
};

extern allocator_functions next_functions;
void find_next_functions();

// The loader and other pre-initialization functions can allocate before the runtime has started.
inline const allocator_functions &get_next_allocator() {
  if (!next_functions.malloc) [[unlikely]]
    find_next_functions();
  return next_functions;
}

}  // namespace callheat
