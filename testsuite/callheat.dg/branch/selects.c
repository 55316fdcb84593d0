// An unpredictable branch becomes selects; one that alternates, or whose arm can trap, does not.
// { dg-build on -set select-branches=on }
//   { dg-final { scan-remark {converted a branch in find_minimum to selects} } }
//   { dg-final { scan-code {minss} find_minimum } }
//   { dg-final { scan-code-not {\sj[^m]} find_minimum } }
//   { dg-final { scan-code-not {\sj[^m]} pick_double } }
//   { dg-final { scan-remark-times {converted a branch in clamp} 2 } }
//   { dg-final { scan-remark-not {converted a branch in (alternate|divide|load|scale)} } }
// { dg-build no-traps -flags -fno-trapping-math -lto no }
//   { dg-final { scan-remark {converted a branch in scale} } }
// { dg-build aggressive -set aggressive -flags -g -lto no }
//   { dg-final { scan-remark {converted a branch in alternate} } }
// { dg-build off -set select-branches=off -lto no }
//   { dg-final { scan-code {\sj[^m]} find_minimum } }
#include "test.h"

static int best_index;
OPAQUE float find_minimum(float best, float value, int index) {
  int found = best_index;
  if (value < best)
    best = value, found = index * 3;
  best_index = found;
  return best;
}
OPAQUE double pick_double(double a, double c, double d) { return a <= 50 ? -c : d; }
OPAQUE double alternate(double a, double b, double c, double d) { return a <= b ? -c : d; }
OPAQUE double scale(double a, double b, double c) { return a < b ? c * 3 : b; }
OPAQUE int divide(int a, int b) { return b ? a / b : a; }
OPAQUE int load(const int *pointer, int a) { return pointer ? *pointer : a; }
// Each sum would overflow on the path that does not compute it.
OPAQUE int clamp(int a, int low, int high, int c) {
  return a < low ? c + 2000000000 : a > high ? c - 2000000000 : a ^ c;
}

static word get_bits(double value) {
  word bits;
  __builtin_memcpy(&bits, &value, sizeof bits);
  return bits;
}

word test(int unseen) {
  const double special[] = {0.0, -0.0, __builtin_nan(""), -__builtin_inf(), 1e-310, 1};
  const int value = 5;
  word sum = 0;
  for (word i = 0; i < RUNS; i++) {
    const double a = unseen ? special[i % 6] : percent(i);
    const double b = unseen ? special[i / 6 % 6] : percent(~i);
    const int is_odd = percent(i) % 2, position = percent(i);
    sum = sum * 3 + get_bits(find_minimum(a, b, i));
    sum = sum * 3 + best_index + get_bits(pick_double(a, b, a)) + get_bits(scale(a, b, 7));
    sum = sum * 3 + get_bits(alternate(i % 2, 0.5, a, b));
    sum = sum * 3 + divide(i, is_odd) + load(is_odd ? &value : 0, i);
    sum = sum * 3 + clamp(position, 33, 66, position < 33 ? -2000000000 : 2000000000);
  }
  return sum;
}
