// SPDX-License-Identifier: MIT
// The unused pages that all threads share, and the policy for returning them to the kernel.
#pragma once

#include "runtime/heap/page.h"

namespace callheat {

void initialize_page_pool();

// Returns an unused page, or null if no memory can be mapped. `current_page_count` is the number of
// pages that bins are filling: with many of them, huge pages would waste memory.
page *acquire_page(std::size_t current_page_count);
void release_page(page &);

// The pages in use and the unused ones that are still resident.
std::size_t get_pool_resident_bytes();

// Returns about `bytes` of unused pages to the kernel, because the next allocator has grown.
void shrink_page_pool(std::size_t bytes);
// Returns all unused pages to the kernel. Returns whether there were any.
bool trim_page_pool();

void recover_page_pool_after_fork();

}  // namespace callheat
