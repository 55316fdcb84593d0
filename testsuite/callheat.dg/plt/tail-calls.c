// Exported functions that call one another in tail position still run in constant stack space.
// { dg-setup -library other }
// { dg-build own }
//   { dg-final { scan-remark {bound calls to odd} } }
// { dg-build preloaded -preload override }
#include "large-body.h"

word even(word, word), odd(word, word), scale(word);

#if defined UNIT_other
word scale(word x) { return x * 3 + 1; }
word even(word left, word sum) { return left ? odd(left - 1, scale(sum)) : sum; }
word odd(word left, word sum) { return left ? even(left - 1, sum ^ left) : sum; }
#elif defined UNIT_override
word scale(word x) { return x * 5 + 2; }
#else
word test(int unseen) {
  limit_stack(4 << 20);
  return even(unseen ? 2000000 : 10000, 1);
}
#endif
