// A library that replaces operator new, and resizes and frees blocks that others allocate.
#include "check.h"

#include <malloc.h>

static int operator_call_count;

void *operator new(size_t bytes) {
  operator_call_count++;
  return malloc(bytes);
}
void operator delete(void *block) noexcept { free(block); }
void operator delete(void *block, size_t) noexcept { free(block); }

// Runs within dlopen. strdup allocates by the executable's malloc.
[[gnu::constructor]] static void free_copied_string() { free(HIDE(strdup("constructor"))); }

extern "C" int count_operator_calls() {
  const int initial_count = operator_call_count;
  delete HIDE(new int);
  return operator_call_count - initial_count;
}

extern "C" char *append_suffix(char *text) {
  CHECK(malloc_usable_size(text) - 100 < 32);
  return strcat(static_cast<char *>(realloc(text, 200)), ".suffix");
}
