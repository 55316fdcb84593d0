/* The inner of two allocation wrappers. */
#include <stdlib.h>

__attribute__((noinline)) void *checked_alloc(size_t bytes) {
  void *block = malloc(bytes);
  if (!block)
    abort();
  return block;
}
