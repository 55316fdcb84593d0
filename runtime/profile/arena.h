// SPDX-License-Identifier: MIT
// Memory that is never freed, for threads and signal handlers alike. It takes no lock.
#pragma once

#include "runtime/profile/system.h"
#include "runtime/relaxed.h"

#include <algorithm>

namespace callheat {

// All zero is an empty arena.
class arena {
public:
  // A zeroed object; null if memory has run out.
  template <class T>
  T *allocate() {
    return static_cast<T *>(allocate_bytes((sizeof(T) + alignment - 1) / alignment * alignment));
  }

private:
  static constexpr std::size_t alignment = 16;
  static constexpr std::size_t min_block_bytes = 1 << 20;
  static constexpr std::size_t max_block_bytes = 16 << 20;

  struct alignas(64) block {
    std::size_t size;
    std::size_t used;
  };

  [[gnu::noinline]] void *allocate_bytes(std::size_t size) {
    for (;;) {
      block *current = load(current_);
      if (current)
        if (const std::size_t offset = add_atomically(current->used, size);
            offset + size <= current->size)
          return reinterpret_cast<char *>(current) + offset;
      const std::size_t block_size =
          std::max(current ? std::min(2 * current->size, max_block_bytes) : min_block_bytes,
                   sizeof(block) + size);
      auto *next = static_cast<block *>(map_anonymous(block_size));
      if (!next)
        return nullptr;
      next->size = block_size;
      next->used = sizeof(block);
      if (!replace_if_equal(current_, current, next))
        call_kernel(SYS_munmap, next, block_size);
    }
  }

  block *current_;
};

}  // namespace callheat
