// Each kind of illegal target stays behind the indirect call, with its own reason.
// { dg-setup -set aggressive }
//   { dg-final { count-indirect == 600000 test } }
//   { dg-final { scan-remark {real_result in test: return type mismatch} } }
//   { dg-final { scan-remark {two_arguments in test: argument count mismatch} } }
//   { dg-final { scan-remark {real_argument in test: argument type mismatch} } }
//   { dg-final { scan-remark {other_convention in test: calling convention mismatch} } }
//   { dg-final { scan-remark {twice in test: the target returns twice} } }
//   { dg-final { scan-remark {forced in test: the target is always_inline} } }
//   { dg-final { count-indirect == 100000 unoptimized } }
//   { dg-final { count-indirect == 100000 small } }
//   { dg-final { scan-remark {in small: the function is not optimized for speed} } }
//   { dg-final { scan-remark {descend in descend: the function would call itself} } }
#include "test.h"

static volatile word calls;
static double real_result(word x) { return calls++; }
static word two_arguments(word x, word unused) { return calls += 2; }
static word real_argument(double unused) { return calls += 3; }
__attribute__((ms_abi)) static word other_convention(word unused) { return calls += 4; }
__attribute__((returns_twice)) static word twice(word x) { return calls += 5; }
INLINE word forced(word x) { return calls += 6; }
static word plain(word x) { return x + 7; }
static word descend(word depth);
void *volatile targets[] = {real_result, two_arguments, real_argument, other_convention,
                            twice,       forced,        plain,         descend};
#define CALL(index, x) ((operation)targets[index])(x)

NOINLINE static word descend(word depth) { return depth ? CALL(7, depth - 1) * 3 + 1 : 0; }
OPAQUE __attribute__((optimize(0))) word unoptimized(word x) { return CALL(6, x) + 1; }
OPAQUE __attribute__((optimize("Os"))) word small(word x) { return CALL(6, x) + 2; }

word test(int unseen) {
  word sum = 0;
  volatile word ignored;
  for (word i = 0; i < RUNS; i++) {
    ignored = CALL(unseen ? 6 : 0, i);
    sum += CALL(1, i) + calls;
    sum += CALL(2, i);
    sum += CALL(3, i);
    sum += CALL(4, i);
    sum += CALL(5, i);
    sum += small(unoptimized(i)) + descend(2);
  }
  return sum;
}
