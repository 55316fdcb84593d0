// A function that stores the addresses of its labels is neither cloned nor inlined.
// That includes GCC's own constant propagation.
// { dg-build default -set clone-growth=400 }
//   { dg-final { scan-remark-not {(cloned .* in|inlined hot call to) apply} } }
#include "test.h"

static void *program[2];

static word apply(operation step, word x) {
  if (!program[0]) {
    program[0] = &&call;
    program[1] = &&end;
  }
  goto *program[x % 64 == 63];
call:
  x = step(x);
  goto *program[1];
end:
  return x + 1;
}

#include "clone/three-callers.h"
