// A call that does not return is left alone.
// { dg-setup -set aggressive }
//   { dg-final { scan-remark {the call does not return} } }
//   { dg-final { count-indirect == 100000 } }
#include "test.h"
#include <setjmp.h>

static jmp_buf back;
static word leaps;
__attribute__((noreturn)) static void leap(void) { longjmp(back, ++leaps > 0); }
void (*volatile pointer)(void) = leap;
OPAQUE void leave(void) { pointer(); }

word test(int unseen) {
  setjmp(back);
  if (leaps < RUNS + unseen)
    leave();
  return leaps;
}
