// A small malloc and memset stay apart at a hot site. A large one is still fused.
//   { dg-final { count-calls calloc == 100000 large } }
// { dg-build on -set keep-malloc=on }
//   { dg-final { count-calls calloc == 0 small } }
//   { dg-final { count-calls malloc == 100000 small } }
// { dg-build off -set keep-malloc=off -lto no }
//   { dg-final { count-calls calloc == 100000 small } }
#include "test.h"
#include <stdlib.h>
#include <string.h>

OPAQUE char *small(void) { return memset(malloc(200), 0, 200); }
OPAQUE char *large(void) { return memset(malloc(2000), 0, 2000); }

word test(int unseen) {
  for (word i = 0; i < RUNS; i++) {
    volatile char *a = small(), *b = large();
    CHECK(!a[i % 200] && !b[i % 2000]);
    a[(i + 1) % 200] = b[(i + 1) % 2000] = 1 + unseen;
    free((char *)a);
    free((char *)b);
  }
  return 0;
}
