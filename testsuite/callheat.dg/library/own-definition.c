// A program's own strcmp gets every call, from whichever unit or library.
// { dg-setup -set aggressive }
//   { dg-final { scan-remark-not {expanded call to strcmp} } }
// { dg-build other-unit -units other }
// { dg-build library -library other -lto no }
#include "test.h"
#include <string.h>

#ifdef UNIT_other
__attribute__((used)) int strcmp(const char *a, const char *b) {
  for (; *a && (*a | 32) == (*b | 32); a++)
    b++;
  return (*a | 32) - (*b | 32);
}
#else
const char *volatile words[] = {"ab", "AB", "ac", "b"};

word test(int unseen) {
  word sum = 0;
  for (word i = 0; i < RUNS; i++)
    sum = sum * 3 + strcmp(words[pick(i, unseen)], words[i % 2]);
  return sum;
}
#endif
