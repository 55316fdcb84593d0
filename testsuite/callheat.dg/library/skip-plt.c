// A hot call into libc goes through the GOT.
// { dg-options "-fPIE -pie" }
// { dg-build on -set {skip-plt=on library-calls=off} }
//   { dg-final { count-calls strspn@GOTPCREL.* == 100000 } }
// { dg-build off -set {skip-plt=off library-calls=off} -lto no }
//   { dg-final { count-calls strspn@PLT == 100000 } }
#include "test.h"
#include <string.h>

const char *volatile words[] = {"abc", "aab", "cab", "bbb"};

word test(int unseen) {
  word sum = 0;
  for (word i = 0; i < RUNS; i++)
    sum = sum * 3 + strspn(words[pick(i, unseen)], "ab");
  return sum;
}
