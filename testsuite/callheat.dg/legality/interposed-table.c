// A library's calls through its exported constant table reach the table of a preloaded library.
// { dg-setup -library other -preload override }
// { dg-build default }
//   { dg-final { scan-remark {promoted call to first in test by address} } }
#include "test.h"

#ifdef UNIT_other
static word first(word x) { return x * 3 + 1; }
static word second(word x) { return x ^ x >> 7; }
const operation operations[] = {first, second};

word test(int unseen) {
  word sum = unseen;
  for (word i = 0; i < RUNS; i++)
    sum = operations[percent(HIDE(i)) % 2](sum);  // Else GCC alone folds the first load.
  return sum;
}
#elif defined UNIT_override
static word replacement(word x) { return x + 7; }
const operation operations[] = {replacement, replacement};
#endif
