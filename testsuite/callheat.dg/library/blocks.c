// Block paths give libc's results for every length and overlap, and stay inside their blocks.
// { dg-build on -set library-calls=on }
//   { dg-final { count-calls memcmp < 20000 fast_.* } }
//   { dg-final { count-calls memcpy < 20000 fast_.* } }
//   { dg-final { count-calls memmove < 20000 fast_.* } }
//   { dg-final { count-calls memset < 20000 fast_.* } }
// { dg-setup -lto no }
// { dg-build aggressive -set aggressive }
// { dg-build off -set library-calls=off }
//   { dg-final { count-calls memcmp|memmove == 200000 fast_.* } }
//   { dg-final { scan-remark-not {expanded call to mem} } }
// glibc has other implementations for other processors.
// { dg-build sse2 -env GLIBC_TUNABLES=glibc.cpu.hwcaps=-AVX512F,-AVX512VL,-AVX2,-AVX,-SSE4_2,-SSE4_1,-SSSE3 }
// { dg-build no-avx512 -env GLIBC_TUNABLES=glibc.cpu.hwcaps=-AVX512F,-AVX512VL }
// { dg-build no-builtin -flags -fno-builtin }
//   { dg-final { count-calls mem.* == 400000 fast_.* } }
// { dg-build freestanding -flags -ffreestanding }
//   { dg-final { count-calls mem.* == 400000 fast_.* } }
// { dg-build sanitizer -flags -fsanitize=address }
//   { dg-final { count-calls mem.* == 400000 fast_.* } }
#include "guarded-page.h"
#include <string.h>

OPAQUE int fast_memcmp(const void *a, const void *b, word n) { return memcmp(a, b, n); }
OPAQUE void *fast_memcpy(void *a, const void *b, word n) { return memcpy(a, b, n); }
OPAQUE void *fast_memmove(void *a, const void *b, word n) { return memmove(a, b, n); }
OPAQUE void *fast_memset(void *a, int byte, word n) { return memset(a, byte, n); }

OPAQUE word digest(const char *end, word sum) {
  for (const word *at = (const word *)(end - 96); at < (const word *)end; at++)
    sum = (sum ^ sum >> 31) * 31 + *at;
  return sum;
}

word test(int unseen) {
  char *const a_end = end_of_page(), *const b_end = end_of_page();
  word sum = 0;
  for (word i = 0; i < RUNS; i++) {
    const word n = unseen ? i % 81 : 4 + i % 12, shift = percent(i) % 9;
    char *a = a_end - n, *b = b_end - n;
    CHECK(fast_memcpy(a, b, n) == a);
    if (n && i % 5)
      b[percent(~i) % n] = i * 7;
    const int order = fast_memcmp(a, b, n);  // Only its sign is specified.
    sum = digest(a_end, sum) + (order > 0) - (order < 0);
    fast_memmove(i % 2 ? b : b - shift, i % 2 ? b - shift : b, n);
    CHECK(fast_memset(a, i, n) == a);
    sum = digest(a_end, digest(b_end, sum));
  }
  return sum;
}
