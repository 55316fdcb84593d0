// The probe of a branch does not bring a warning that stock GCC's training build does not give.
// { dg-options "-Wall -Werror=maybe-uninitialized" }
// { dg-build default -lto no }
#include "test.h"

word trace;

OPAQUE word choose(double a, double b, word value) {
  trace += a != b ? a : 7;
  if (a <= b && trace != 5)
    value = value * 3 + 1;
  word late;
  const _Bool is_set = a == b;
  if (is_set)
    late = value >> 2;
  trace = (trace ^ value) * 3;
  if (is_set)
    value = late;
  return value;
}

word test(int unseen) {
  word sum = 0;
  for (word i = 0; i < RUNS; i++)
    sum += choose(i % 3, unseen, i);
  return sum + trace;
}
