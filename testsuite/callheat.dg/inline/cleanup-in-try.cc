// An inlined target's destructor runs for an exception that the try block around it does not catch.
// { dg-options "-w" }
// { dg-build default -set aggressive=on }
//   { dg-final { scan-remark "promoted call to guarded" } }
// In `elsewhere`, training threw once and under another caller, so the count is scaled to zero.
// { dg-build elsewhere -flags -DELSEWHERE }
//   { dg-final { scan-remark "promoted call to guarded" } }
#include "test.h"

word trace;
static void note(word value) { trace = (trace ^ value) * 1099511628211UL + (trace >> 47); }

struct error {
  unsigned code;
  virtual unsigned kind() const { return 1; }
};
struct worse : error {};
struct guard {
  unsigned id;
  ~guard() { note(id); }
};
struct owned {
  unsigned id;
  ~owned() { note(~id); }
  operator unsigned() const { return id; }
};

owned guarded(unsigned x) {
  const guard held{x};
  if (x % 300 == 0) {
    error thrown;
    thrown.code = x;
    throw thrown;
  }
  return owned{x & 1 ? x + 2814 : x >> 1};
}

OPAQUE unsigned middle(owned (*target)(unsigned), unsigned x) {
  try {
    return target(x);
  } catch (const worse &caught) {
    note(caught.code);
    throw;
  }
}

OPAQUE unsigned elsewhere(unsigned x) { return guarded(x); }

word test(int unseen) {
#if defined ELSEWHERE && defined TRAINING
  constexpr unsigned stride = 300, throws = 0;
  try {
    for (unsigned i = 1; i <= 30000; i++)
      elsewhere(i < 30000 ? i * 300 + 1 : 0);
  } catch (const error &) {
  }
#else
  constexpr unsigned stride = 1, throws = 10;
#endif
  word destroyed = 0;
  for (unsigned i = 1; i <= 3000; i++) {
    const word before = trace;
    try {
      middle(guarded, i * stride + unseen + (stride > 1));
    } catch (const error &) {
      destroyed += trace != before;
    }
  }
  CHECK(destroyed == throws);
  return trace;
}
