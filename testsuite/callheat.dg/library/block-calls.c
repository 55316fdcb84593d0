// A hot copy stays a call, where GCC would expand it: to `rep` by its profiled length, or to moves.
// { dg-options "-mtune=generic" }
// { dg-build on -set keep-block-calls=on }
//   { dg-final { count-calls memcpy == 100000 copy_some } }
//   { dg-final { count-calls memcpy == 100000 copy_200 } }
// Options that keep GCC from calling the C library keep callheat from it too.
// { dg-build inline-stringops -flags -finline-stringops -lto no }
//   { dg-final { count-calls memcpy == 0 copy_.* } }
// { dg-build freestanding -flags {-ffreestanding -Dmemcpy=__builtin_memcpy} }
//   { dg-final { count-calls memcpy == 0 copy_200 } }
// { dg-build no-rep -flags -mtune=nocona -lto no }
//   { dg-final { scan-code-not "rep movs" copy_some } }
// { dg-setup -set keep-block-calls=off -lto no }
// { dg-build off }
//   { dg-final { count-calls memcpy == 0 copy_200 } }
// { dg-build rep -flags -mtune=nocona }
//   { dg-final { scan-code "rep movs" copy_some } }
#include "test.h"

#ifndef memcpy
#include <string.h>
#endif

static char from[1024], to[1024];

OPAQUE void copy_some(char *target, const char *source, word bytes) {
  memcpy(target, source, bytes);
}
OPAQUE void copy_200(char *target, const char *source) { memcpy(target, source, 200); }

word test(int unseen) {
  word sum = 0;
  for (word i = 0; i < RUNS; i++) {
    from[i % 500] = (char)i;
    copy_some(to, from, unseen ? i % 1000 : 300 + i % 200);
    copy_200(to + 600, from + i % 300);
    sum = sum * 3 + to[i % 800];
  }
  return sum;
}
