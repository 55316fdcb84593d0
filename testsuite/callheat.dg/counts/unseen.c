// Code that training did not reach is optimized for speed; an error path stays cold.
// { dg-build on }
//   { dg-final { scan-code-not {\mdiv} never_called } }
//   { dg-final { scan-code-not {\mdiv} partly_run } }
//   { dg-final { scan-code-not {call.*<mix} never_called } }
//   { dg-final { scan-code {\mdiv} partly_run.cold } }
// { dg-build off -set optimize-unseen=off -lto no }
//   { dg-final { scan-code {\mdiv} never_called } }
//   { dg-final { scan-code {call.*<mix} never_called } }
#include "large-body.h"

word mix(word value) { MIX4(1) return value; }

OPAQUE word never_called(word x) {
  for (word i = 0; i < RUNS; i++)
    x += mix(x) / 10 + mix(i);
  return x;
}

OPAQUE word partly_run(word x, int unseen) {
  if (unseen > 1) {
    __builtin_printf("%lu\n", x / 1000);
    __builtin_abort();
  }
  for (word i = 0; i < RUNS; i++)
    x += unseen ? x / 10 : i;
  return x;
}

word test(int unseen) { return partly_run(1, unseen) + (unseen ? never_called(1) : mix(1)); }
