// SPDX-License-Identifier: MIT
// The runtime's definitions of the C library's functions, under names that nothing replaces.
#pragma once

#include <cstddef>

extern "C" {
void *callheat_malloc(std::size_t bytes);
void *callheat_calloc(std::size_t count, std::size_t element_bytes);
void *callheat_realloc(void *block, std::size_t bytes);
void callheat_free(void *block);
std::size_t callheat_malloc_usable_size(void *block);
}
