// A handler jumps straight to its usual successor, and to any other through the table.
// { dg-build on -set peel-gotos=on }
//   { dg-final { scan-remarks {peeled label fold in interpret} {peeled label bump in interpret} } }
//   { dg-final { scan-remark {peeled label again in run_loop} } }
//   { dg-final { scan-remark-not {peeled .* in run_patched} } }
//   { dg-final { count-indirect < 40000 interpret } }
//   { dg-final { count-indirect < 10 run_loop } }
// { dg-build aggressive -set aggressive -flags -g }
//   { dg-final { count-indirect < 10 interpret } }
// { dg-build unrepaired -set {aggressive repair-counts=off} -lto no }
// { dg-build off -set peel-gotos=off -lto no }
//   { dg-final { count-indirect == 100001 interpret } }
#include "test.h"

OPAQUE word interpret(const unsigned char *next, word x, word y) {
  static const void *const labels[] = {&&triple, &&fold, &&bump, &&invert, &&end};
  goto *labels[*next++];
triple:
  x *= 3;
  goto *labels[*next++];
fold:
  y ^= x >> 7;
  goto *labels[*next++];
bump: {
  const word swapped = x;
  x = y + 11;
  y = swapped;
  goto *labels[*next++];
}
invert:
  x = ~x;
  goto *labels[*next++];
end:
  return x + y;
}

OPAQUE word run_loop(word x) {
  static void *labels[] = {&&again, &&end};
  word count = 0;
again:
  x = x * 5 + 1;
  goto *labels[++count > RUNS];
end:
  return x;
}

OPAQUE word run_patched(word x, int is_patched) {
  static void *labels[] = {&&again, &&end};
  word count = 0;
  if (is_patched)
    labels[0] = &&end;
again:
  x = x * 5 + 1;
  goto *labels[++count > RUNS];
end:
  return x;
}

word test(int unseen) {
  static unsigned char program[RUNS + 1];
  for (word i = 0; i < RUNS; i++)
    program[i] = unseen ? pick(i, unseen) : i % 4 < 3 ? i % 4 : percent(i) % 4;
  program[RUNS] = 4;
  return interpret(program, 1, 2) + run_loop(unseen) + run_patched(1, unseen);
}
