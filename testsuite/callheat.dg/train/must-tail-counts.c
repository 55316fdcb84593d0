// A function that ends in a musttail call keeps its counts.
// { dg-setup -lto no -use-flags -fdump-ipa-whole-program }
//   { dg-final { scan-dump {\[count: 1000\]:\n.* \[must tail call\]} whole-program } }
#include "test.h"

typedef word handler(const char *, word);
extern handler *volatile handlers[];

word advance(const char *next, word x) {
  __attribute__((musttail)) return handlers[*next - '0'](next + 1, x * 3);
}
word stop(const char *next, word x) { return x + *next; }
handler *volatile handlers[] = {advance, stop};

word test(int unseen) {
  word sum = unseen;
  for (int i = 0; i < 250; i++)
    sum = handlers[0]("0001", sum);
  return sum;
}
