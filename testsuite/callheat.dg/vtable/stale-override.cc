// A class overrides the method only after training, so its vtable no longer means the trained
// target.
// { dg-build same-unit }
//   { dg-final { scan-remark {promoted call to .*::get.* by vtable} } }
// { dg-build other-unit -units other -flags -DELSEWHERE }
//   { dg-final { scan-remark {promoted call to .*::get.* by vtable} } }
// { dg-build library -library other -flags -DELSEWHERE -lto no }
#include "test.h"

struct base {
  virtual word get(word x) const;
};
extern base *volatile objects[2];

#if defined UNIT_other || !defined ELSEWHERE
word base::get(word x) const { return x * 3 + 1; }
struct heir : base {
#ifndef TRAINING
  word get(word x) const override { return x * 5 + 2; }
#endif
};
base *volatile objects[2] = {new heir, new base};
#endif

#ifdef UNIT_main
word test(int unseen) {
  word sum = 1;
  for (word i = 0; i < RUNS; i++)
    sum = objects[unseen & i]->get(sum);
  return sum;
}
#endif
