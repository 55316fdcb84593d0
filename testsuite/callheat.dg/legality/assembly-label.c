// No transform copies assembly that defines a symbol. Numeric labels can be copied.
// { dg-build default -set aggressive }
//   { dg-final { scan-remark-not {inlined hot call to named_in_callee} } }
//   { dg-final { scan-remark-not {versioned .* in named_in_loop} } }
//   { dg-final { scan-remark-not {duplicated .* in named_in_dispatch} } }
//   { dg-final { scan-remark {inlined hot call to numeric} } }
// { dg-build library -flags -fPIC -lto no }
#include "large-body.h"

word named_in_callee(word value) {
  __asm__ volatile("test %0, %0; jnz in_callee; inc %0; in_callee:" : "+r"(value) : : "cc");
  MIX16 return value;
}

word numeric(word value) {
  __asm__ volatile("test %0, %0; jnz 1f; inc %0; 1:" : "+r"(value) : : "cc");
  MIX16 return value;
}

static word triple(word x) { return x * 3; }

// GCC itself may copy these two statements, so they allow for that.
OPAQUE word named_in_loop(operation step, word value) {
  for (int index = 0; index < HIDE(20); index++) {
    __asm__ volatile(".ifndef in_loop; in_loop: ; .endif");
    value = step(value);
  }
  return value;
}

OPAQUE word named_in_dispatch(word value) {
  for (word i = 0; i < RUNS; i++) {
    __asm__ volatile(".ifndef in_dispatch; in_dispatch: ; .endif");
    switch (percent(i) % 7) {
    case 0: MIX(1) break;
    case 1: MIX(2) break;
    case 2: MIX(3) break;
    case 3: MIX(4) break;
    case 4: MIX(5) break;
    case 5: MIX(6) break;
    }
  }
  return value;
}

word test(int unseen) {
  word sum = named_in_dispatch(unseen + 1);
  for (word i = 0; i < RUNS / 10; i++)
    sum += named_in_callee(i) ^ named_in_callee(sum) ^ numeric(i) ^ numeric(sum) ^
           named_in_loop(triple, i);
  return sum;
}
