// An interpreter, all of whose handlers are hot, gets a dispatch in each of them.
// { dg-build on -set {duplicate-dispatch=on peel=off} }
//   { dg-final { scan-remark {duplicated a switch's dispatch in interpret into \d+ handlers} } }
//   { dg-final { compare_count {dispatch jumps} [regexp -all {jmp +\*} [read_code interpret]] >= 6 } }
// { dg-build off -set {duplicate-dispatch=off peel=off} -lto no }
//   { dg-final { scan-code-times {jmp +\*} 1 interpret } }
// { dg-build peeled -set {duplicate-dispatch=on aggressive} }
//   { dg-final { count-indirect < 3000 } }
#include "cases.h"

OPAQUE word interpret(const unsigned char *next, word x) {
  for (;;)
    switch (*next++) {
      LOW_CASES
    case 8:
      return x;
    default:
      __builtin_unreachable();
    }
}

word test(int unseen) {
  static unsigned char program[RUNS + 1];
  for (word i = 0; i < RUNS; i++)
    program[i] = percent(i + unseen) % 8;
  program[RUNS] = 8;
  return interpret(program, interpret(program + RUNS, 1));
}
