// Each threshold and filter leaves its share of the calls indirect.
// { dg-setup -lto no }
// { dg-build disable -set disable }
//   { dg-final { count-indirect == 100000 } }
// { dg-build none -set mode=none }
//   { dg-final { count-indirect == 100000 } }
// { dg-build tables -set mode=tables }
//   { dg-final { count-indirect == 100000 } }
// { dg-build calls -set mode=calls }
//   { dg-final { count-indirect == 0 } }
// { dg-build listed -set functions=other,test }
//   { dg-final { count-indirect == 0 } }
// { dg-build unlisted -set functions=other }
//   { dg-final { count-indirect == 100000 } }
//   { dg-final { scan-remark {excluded by an option} } }
// { dg-build min-count -set min-count=30000 }
//   { dg-final { count-indirect > 24000 } }
//   { dg-final { count-indirect < 26000 } }
//   { dg-final { scan-remark {third in test: too few executions} } }
// { dg-build cold-site -set min-count=200000 }
//   { dg-final { count-indirect == 100000 } }
//   { dg-final { scan-remark-not callheat: } }
// { dg-build min-function-count -set min-function-count=2 }
//   { dg-final { count-indirect == 100000 } }
//   { dg-final { scan-remark {the function runs too rarely} } }
// { dg-build max-targets -set max-targets=1 }
//   { dg-final { count-indirect > 59000 } }
//   { dg-final { count-indirect < 61000 } }
//   { dg-final { scan-remark {has its most targets already} } }
// { dg-build call-max-targets -set call-max-targets=2 }
//   { dg-final { count-indirect > 24000 } }
//   { dg-final { count-indirect < 26000 } }
// { dg-build call-min-share -set call-min-share=30 }
//   { dg-final { count-indirect > 24000 } }
//   { dg-final { count-indirect < 26000 } }
//   { dg-final { scan-remark {third in test: too small a share} } }
// { dg-build call-min-remaining -set call-min-remaining=45 }
//   { dg-final { count-indirect == 100000 } }
// { dg-build guard-growth -set guard-growth=0 }
//   { dg-final { count-indirect == 100000 } }
//   { dg-final { scan-remark {the growth budget is spent} } }
// { dg-build dump-changed -set dump-changed }
//   { dg-final { scan-remark {^word test \(int unseen\)} } }
// { dg-build summary -set summary }
//   { dg-final { scan-remark {calls: promoted 1 of 1 sites, 100000 of 100000 executions} } }
// { dg-build timing -set timing }
//   { dg-final { scan-remark {passes took [1-9]\d* microseconds and [1-9]\d* collected bytes} } }
// { dg-build dumps -use-flags {-fdump-ipa-all-details -fdump-tree-all} }
//   { dg-final { scan-dump-times {callheat: promoted call} 3 callheat_promote } }
//   { dg-final { scan-dump {Function test} callheat_peel } }
// { dg-build optimize-size -flags -Os }
//   { dg-final { scan-remark-not {promoted call} } }
#include "three-targets.h"
