// All three targets get a guard and are inlined, whichever way the profile was made.
//   { dg-final { count-indirect < 3000 } }
//   { dg-final { count-calls first|second|third == 0 } }
//   { dg-final { scan-remark {\.h:\d+:\d+: optimized: callheat: promoted call to first in test .*\(\d+ of 100000, 40%\)} } }
//   { dg-final { scan-remark-not {promoted call to fourth} } }
// { dg-build default }
// { dg-build gcov -profile gcov }
// { dg-build debug -flags -g -lto no }
#include "three-targets.h"
