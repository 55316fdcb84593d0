// SPDX-License-Identifier: MIT
// Blocks that glibc serves while the runtime is active. The two heaps cannot reuse each other's
// free memory, so when one grows, the other returns its free memory to the kernel.
#pragma once

#include <cstddef>

namespace callheat {

void *allocate_large(std::size_t bytes);
void *allocate_large_zeroed(std::size_t bytes);
void *resize_large(void *block, std::size_t bytes);
void release_large(void *block);

// Call after the heap of small blocks may have grown.
void balance_small_heap_growth();

// Returns the free memory of the heap of small blocks to the kernel, and whether a page was unused.
bool trim_small_heap();

}  // namespace callheat
