/* The outer of two allocation wrappers. */
#include <string.h>

void *checked_alloc(size_t bytes);

__attribute__((noinline)) void *zeroed_alloc(size_t bytes) { return memset(checked_alloc(bytes), 0, bytes); }
