// Thirty equally common targets that cannot be inlined are worth their guards only under
// retpolines.
// { dg-setup -lto no -set {max-targets=32 call-max-targets=32 call-min-remaining=0 call-min-share=0} }
// { dg-build plain }
//   { dg-final { count-indirect > 50000 } }
//   { dg-final { scan-remark {the guard costs more than it saves} } }
// { dg-build thunk -flags {-mindirect-branch=thunk -fcf-protection=none} }
//   { dg-final { count-calls __x86_indirect_thunk.* < 10000 } }
#include "test.h"

#define TEN(f, n) f(n##0) f(n##1) f(n##2) f(n##3) f(n##4) f(n##5) f(n##6) f(n##7) f(n##8) f(n##9)
#define ALL(f) TEN(f, 1) TEN(f, 2) TEN(f, 3)
#define DEFINE(n)                                                                                  \
  NOINLINE static word add##n(word x) { return x * 3 + n; }
#define NAME(n) add##n,
ALL(DEFINE)
operation volatile operations[] = {ALL(NAME)};

word test(int unseen) {
  word sum = 1;
  for (word i = 0; i < RUNS; i++)
    sum = operations[unseen ? percent(i) % 30 : i * 30 / RUNS](sum);
  return sum;
}
