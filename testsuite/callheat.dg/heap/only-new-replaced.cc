// A program that replaces only the scalar operator new, and needs nothing else from the C++
// library, still has its arrays allocated by it.
// { dg-build default -heap yes }
#include "test.h"
#include <stdlib.h>

static volatile word calls;
void *operator new(size_t bytes) {
  calls = calls + 1;
  return malloc(bytes);
}

word test(int unseen) {
  delete[] HIDE(new int[10]);
  CHECK(calls == 1);
  return calls + unseen;
}
