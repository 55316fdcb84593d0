// An export that gets a local alias stays in the LTO partition of the table of its labels.
// { dg-setup -library other }
// { dg-build one-to-one -flags -flto-partition=1to1 }
//   { dg-final { scan-remark {bound calls to dispatch} } }
#include "large-body.h"

word dispatch(word), run(word);

#if defined UNIT_other
word dispatch(word x) {
  static void *const labels[] = {&&even, &&odd};
  goto *labels[x % 2];
even:
  return x / 2;
odd:
  return x * 3 + 1;
}
word run(word count) {
  word sum = 0;
  for (word i = 0; i < count; i++)
    sum += dispatch(i);
  return sum;
}
#else
word test(int unseen) { return run(RUNS + unseen); }
#endif
