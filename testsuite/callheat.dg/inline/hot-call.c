// A hot callee over GCC's size limit is inlined, unless a budget or the user's own limit forbids
// it.
// { dg-build default }
//   { dg-final { count-calls large == 0 } }
//   { dg-final { scan-remark {inlined hot call to large} } }
// { dg-build other-unit -units other -flags -DELSEWHERE -lto yes }
//   { dg-final { count-calls large == 0 } }
// { dg-setup -lto no }
// { dg-build no-growth -set inline-growth=0 }
//   { dg-final { count-calls large == 200000 } }
// { dg-build small-growth -set inline-growth=1 }
//   { dg-final { count-calls large == 200000 } }
//   { dg-final { scan-remark {did not inline hot call to large .*growth budget is spent} } }
// { dg-build max-size -set inline-max-size=20 }
//   { dg-final { count-calls large == 200000 } }
// { dg-build user-limit -use-flags --param=max-inline-insns-auto=5 }
//   { dg-final { count-calls large == 200000 } }
// { dg-build no-inline -flags -fno-inline }
//   { dg-final { count-calls large == 200000 } }
// { dg-build attribute -flags -DATTRIBUTE=NOINLINE }
//   { dg-final { count-calls large == 200000 } }
// { dg-build size -flags -Os }
//   { dg-final { count-calls large == 200000 } }
#include "test.h"

#ifndef ATTRIBUTE
#define ATTRIBUTE
#endif
#define ROUND(n) x = (x ^ x >> n) * (2 * n + 1) + n;
#define ROUNDS(n) ROUND(n##1) ROUND(n##2) ROUND(n##3) ROUND(n##4) ROUND(n##5) ROUND(n##6)
word large(word x);

#if defined UNIT_other || !defined ELSEWHERE
ATTRIBUTE word large(word x) { ROUNDS(1) ROUNDS(2) ROUNDS(3) ROUNDS(4) ROUNDS(5) return x; }
#endif

#ifdef UNIT_main
operation volatile keeps_a_copy = large;

word test(int unseen) {
  word sum = unseen;
  for (word i = 0; i < RUNS; i++)
    sum = large(sum) + large(i);
  return sum + (word)!keeps_a_copy;
}
#endif
