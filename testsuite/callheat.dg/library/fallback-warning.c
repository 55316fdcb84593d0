// The lengths that a fast path leaves to the call do not make GCC warn of an overflow.
// { dg-build default -flags -Wall }
//   { dg-final { scan-remark {expanded call to memcpy} } }
#include "test.h"
#include <string.h>

OPAQUE word read_all(const char *bytes) { return bytes[0]; }

word test(int unseen) {
  static const char text[64] = "abcdefgh";
  word sum = 0;
  for (word i = 0; i < RUNS; i++) {
    char one[1] = {0};
    memcpy(one, text + i % 8, HIDE((i + unseen) % 2));
    sum += read_all(one);
  }
  return sum;
}
