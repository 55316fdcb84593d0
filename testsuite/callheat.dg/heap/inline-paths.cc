// Hot allocations and releases make no call, and every size and null pointer still works.
// { dg-setup -heap yes }
// { dg-build default }
//   { dg-final { scan-remark {inlined call to operator delete.*from the heap runtime} } }
//   { dg-final { count-calls {malloc|calloc|free|_Zn[wa]m|_Zd[la]Pvm?} < 2000 } }
// { dg-setup -lto no }
// { dg-build position-dependent -flags {-fno-pie -no-pie -fno-toplevel-reorder} }
//   { dg-final { count-calls {malloc|calloc|free|_Zn[wa]m|_Zd[la]Pvm?} < 2000 } }
// { dg-build off -set heap-inline=off }
//   { dg-final { count-calls {malloc|calloc|free|_Zn[wa]m|_Zd[la]Pvm?} >= 800000 } }
// { dg-build without-runtime -flags -static }
//   { dg-final { scan-remark {from the heap runtime} } }
//   { dg-final { count-calls {malloc|calloc|free|_Zn[wa]m|_Zd[la]Pvm?} >= 800000 } }
// { dg-build wrapped-operator -flags {-DWRAPPED -Wl,--wrap=_Znwm} }
//   { dg-final { scan-remark {inlined call to operator new} } }
//   { dg-final { count-calls {malloc|calloc|free} < 2000 } }
#include "test.h"
#include <stdlib.h>
#include <string.h>

#ifdef WRAPPED
static word wrapper_count;
PLAIN void *__real__Znwm(word);
PLAIN void *__wrap__Znwm(word bytes) { return wrapper_count++, __real__Znwm(bytes); }
#endif

OPAQUE static word fill(void *block, word bytes) {
  if (block)
    memset(block, 0xff, bytes);
  return block != nullptr;
}

OPAQUE static void use_malloc(word bytes, word *sum) {
  void *block = malloc(bytes);
  *sum += fill(block, bytes);
  free(block);
}

OPAQUE static void use_calloc(word count, word bytes, word *sum) {
  char *block = static_cast<char *>(calloc(count, bytes));
  CHECK(!block || !count || !bytes || (HIDE(block)[0] == 0 && HIDE(block)[count * bytes - 1] == 0));
  *sum += fill(block, count * bytes);
  free(block);
}

OPAQUE static void use_operators(word length, word *sum) {
  word *scalar = new word;
  char *array = new char[length];
  *sum += fill(scalar, sizeof *scalar) + fill(array, length);
  delete scalar;
  delete[] array;
}

word test(int unseen) {
  word sum = 0;
  for (word i = 0; i < RUNS; i++) {
    const word bytes = unseen ? i % 1100 : 1 + percent(i);
    use_malloc(bytes, &sum);
    use_calloc(1 + i % 3, bytes, &sum);
    use_operators(bytes, &sum);
  }
  use_malloc(~word{0}, &sum);
  use_calloc((word{1} << 63) + 4, 2, &sum);  // The product wraps to 8.
#ifdef WRAPPED
  CHECK(wrapper_count >= RUNS);
#endif
  return sum;
}
