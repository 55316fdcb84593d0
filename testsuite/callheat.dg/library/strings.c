// String paths, with an exit for each byte, return what libc does and read no further.
// { dg-build on -set library-calls=on }
//   { dg-final { count-calls strcmp < 10000 fast_.* } }
//   { dg-final { count-calls strncmp < 10000 fast_.* } }
//   { dg-final { count-calls strlen < 10000 fast_.* } }
// { dg-build sse2 -lto no -env GLIBC_TUNABLES=glibc.cpu.hwcaps=-AVX512F,-AVX512VL,-AVX2,-AVX,-SSE4_2,-SSE4_1,-SSSE3 }
// { dg-build no-avx512 -lto no -env GLIBC_TUNABLES=glibc.cpu.hwcaps=-AVX512F,-AVX512VL }
// { dg-build aggressive -set aggressive -lto no }
// { dg-build off -set library-calls=off -lto no }
//   { dg-final { count-calls strcmp|strncmp|strlen == 300000 fast_.* } }
#include "guarded-page.h"
#include <string.h>

OPAQUE int fast_strcmp(const char *a, const char *b) { return strcmp(a, b); }
OPAQUE int fast_strncmp(const char *a, const char *b, word n) { return strncmp(a, b, n); }
OPAQUE word fast_strlen(const char *a) { return strlen(a); }
static int (*volatile libc_strcmp)(const char *, const char *) = strcmp;
static int (*volatile libc_strncmp)(const char *, const char *, word) = strncmp;

// Only the sign of a comparison is specified.
INLINE int get_sign(int order) { return (order > 0) - (order < 0); }

word test(int unseen) {
  char *const a_end = end_of_page(), *const b_end = end_of_page();
  word sum = 0;
  for (word i = 0; i < RUNS; i++) {
    const word limit = unseen ? 40 : 4;
    const word a_length = percent(i) % limit, b_length = percent(~i) % limit, n = i % (limit + 1);
    char *a = a_end - a_length - 1, *b = b_end - b_length - 1;
    for (int at = 1; at <= 41; at++)
      a_end[-at] = b_end[-at] = at > 1 ? 'x' : 0;
    if (a_length && i % 3)
      a[i / 3 % a_length] = 1 + i % 255;
    sum = sum * 3 + get_sign(fast_strcmp(a, b)) + 5 * get_sign(fast_strncmp(a, b, n)) + fast_strlen(a);
    if (!unseen)
      continue;
    CHECK(get_sign(fast_strcmp(a, b)) == get_sign(libc_strcmp(a, b)) && fast_strlen(a) == a_length);
    CHECK(get_sign(fast_strncmp(a, b, n)) == get_sign(libc_strncmp(a, b, n)));
    a_end[-1] = b_end[-1] = 'x';
    CHECK(get_sign(fast_strncmp(a_end - n, b_end - n, n)) == get_sign(libc_strncmp(a_end - n, b_end - n, n)));
  }
  return sum;
}
