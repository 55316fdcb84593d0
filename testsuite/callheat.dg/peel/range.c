// A hot range of negative indices takes one test.
//   { dg-final { count-indirect < 11000 } }
//   { dg-final { scan-remark {peeled cases -6 to -1 in step} } }
#include "cases.h"

OPAQUE word step(signed char kind, word x) {
  switch (kind) { LOW_CASES HIGH_CASES case -6 ... - 1 : return x * 5 + kind; }
  return x;
}

word test(int unseen) {
  word sum = 1;
  for (word i = 0; i < RUNS; i++)
    sum = step(unseen ? i : percent(i) < 90 ? -1 - i % 6 : i % 16, sum);
  return sum;
}
