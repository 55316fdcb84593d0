// A computed goto without a usual successor keeps the dispatch that GCC gives each handler.
//   { dg-final { count-indirect == 100001 interpret } }
//   { dg-final { scan-remark-not {(peeled|duplicated|promoted) .* in interpret} } }
// { dg-build default }
// Though gcov counts no edge to them, the handlers keep their counts.
// { dg-build counts -use-flags -fdump-tree-optimized -lto no }
//   { dg-final { scan-dump {count: (39|40)\d\d\d\]} optimized } }
// { dg-build handlers -set {aggressive peel-gotos=off} -lto no }
//   { dg-final { compare_count {dispatch jumps} [regexp -all {jmp +\*} [read_code interpret]] >= 3 } }
#include "test.h"

OPAQUE word interpret(const unsigned char *next, word x) {
  static const void *const labels[] = {&&triple, &&fold, &&bump, &&invert, &&end};
  goto *labels[*next++];
triple:
  x *= 3;
  goto *labels[*next++];
fold:
  x ^= x >> 7;
  goto *labels[*next++];
bump:
  x += 11;
  goto *labels[*next++];
invert:
  x = ~x;
  goto *labels[*next++];
end:
  return x;
}

word test(int unseen) {
  static unsigned char program[RUNS + 1];
  for (word i = 0; i < RUNS; i++)
    program[i] = pick(i, unseen);
  program[RUNS] = 4;
  return interpret(program, 1);
}
