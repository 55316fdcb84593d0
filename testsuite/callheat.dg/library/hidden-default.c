// A block copy that stays a call still links when the unit's symbols are hidden by default.
// { dg-build default -flags -fvisibility=hidden }
//   { dg-final { count-calls memset == 100000 clear } }
#include "test.h"

void *memset(void *, int, word);
static char block[1024];

OPAQUE void clear(char *start, word bytes) { memset(start, 1, bytes); }

word test(int unseen) {
  for (word i = 0; i < RUNS; i++)
    clear(block, 300 + i % 200 + unseen);
  return block[499];
}
