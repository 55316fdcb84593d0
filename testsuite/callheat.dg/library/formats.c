// sprintf and snprintf write the bytes that libc writes, and no others.
// { dg-build on -set library-calls=on }
//   { dg-final { count-calls .*printf.* == 0 fast_.* } }
//   { dg-final { count-calls snprintf == 100000 format_float } }
// { dg-build fortified -flags -D_FORTIFY_SOURCE=2 }
//   { dg-final { count-calls .*printf.* == 0 fast_.* } }
// { dg-build off -set library-calls=off -lto no }
//   { dg-final { count-calls .*printf.* == 400000 fast_.* } }
#include "test.h"
#include <stdio.h>
#include <string.h>

static char text[80];

OPAQUE int fast_signed(word size, int a, long b) { return snprintf(text, size, "%d,%li", a, b); }
OPAQUE int fast_unsigned(word size, word a) { return snprintf(text, size, "%zu%%%03d", a, (int)a); }
OPAQUE int fast_hex(word a) { return sprintf(text, "0x%lx %08X %02x", a, (int)a, (int)a & 511); }
OPAQUE int fast_text(word size, const char *a, int c) { return snprintf(text, size, "<%s%c>", a, c); }
OPAQUE int format_float(double a) { return snprintf(text, sizeof text, "%g", a); }

static word add_text(word sum, int length) {
  for (word index = 0; index < sizeof text; index++)
    sum = sum * 31 + text[index];
  memset(text, '#', sizeof text);
  return sum + length;
}

word test(int unseen) {
  const long limits[] = {0, 9, 10, 9999, 10000, 99999999, 100000000, 0x7fffffff, 0xffffffff, 1UL << 63};
  word sum = 0;
  for (word i = 0; i < RUNS; i++) {
    const word random = i * 0x9e3779b97f4a7c15 >> (unseen ? i % 64 : 38 + i % 26);
    const word a = unseen && i % 7 == 0 ? limits[i / 7 % 10] + i / 70 % 3 - 1 : random;
    const word size = unseen ? percent(i) % 40 : sizeof text;
    sum = add_text(sum, fast_signed(size, i % 2 ? a : -a, i % 3 ? a : -a));
    sum = add_text(sum, fast_unsigned(size, a));
    sum = add_text(sum, fast_hex(a));
    sum = add_text(sum, fast_text(size, unseen && i % 9 == 0 ? 0 : &"some text"[i % 10], i));
    sum = add_text(sum, format_float(i));
  }
  return sum;
}
