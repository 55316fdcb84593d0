// A dispatch that defines no value is copied with nothing for SSA form to update.
// { dg-build default -lto no }
//   { dg-final { scan-remark {duplicated a switch's dispatch} } }
#include "test.h"

#define CASE(number)                                                                               \
  case number:                                                                                     \
    __asm__ volatile("add $" #number ", %0" : "+r"(total));                                        \
    break;

word test(int unseen) {
  word total = 0;
  for (word i = 0; i < RUNS; i++) {
    const unsigned which = HIDE(percent(i) % (7 + unseen));
    if (percent(~i) < 35)
      __asm__ volatile("nop");
    else if (percent(-i) < 50)
      __asm__ volatile("nop; nop");
    else
      __asm__ volatile("pause");
    switch (which) { CASE(0) CASE(1) CASE(2) CASE(3) CASE(4) CASE(5) CASE(6) }
  }
  return total;
}
