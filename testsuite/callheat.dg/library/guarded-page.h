// Memory that ends at a page which cannot be touched.
#include "test.h"
#include <sys/mman.h>

static inline char *end_of_page(void) {
  char *pages = mmap(0, 8192, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  CHECK(pages != MAP_FAILED && mprotect(pages + 4096, 4096, PROT_NONE) == 0);
  return pages + 4096;
}
