// Inlining keeps tail calls, and does not enlarge the frames of a recursion.
// { dg-build default }
// { dg-build aggressive -set aggressive }
//   { dg-final { scan-remark-not {inlined hot call to with_(array|buffer in recurse)} } }
//   { dg-final { scan-remark {inlined hot call to without_variables} } }
//   { dg-final { scan-remark {promoted call to first_handler} } }
#include "large-body.h"

OPAQUE void store(word *destination, word value) { *destination = value; }

word with_array(word input) {
  word array[input % 4 + 1];
  store(array, input);
  word value = array[0];
  MIX16 return value;
}
NOINLINE word odd(word left, word sum);
NOINLINE word even(word left, word sum) { return left ? odd(left - 1, sum + with_array(left)) : sum; }
word odd(word left, word sum) { return left ? even(left - 1, sum ^ with_array(left)) : sum; }

word with_buffer(word input) {
  word buffer[30];
  store(buffer, input);
  word value = buffer[0];
  MIX16 return value;
}
word without_variables(word value) { MIX16 return value; }
NOINLINE word recurse(word depth) {
  const word below = depth ? recurse(depth - 1) : 0;
  return with_buffer(below + depth) ^ without_variables(below);
}

extern word (*handlers[])(word, word);
NOINLINE word dispatch(word left, word sum) { return left ? handlers[left % 2](left - 1, sum) : sum; }
// The address of `operand` escapes, so only musttail makes the last call a jump.
#define HANDLER(name, factor)                                                                      \
  static word name(word left, word sum) {                                                          \
    word operand;                                                                                  \
    store(&operand, left);                                                                         \
    [[gnu::musttail]] return dispatch(left, sum * factor + operand);                               \
  }
HANDLER(first_handler, 3)
HANDLER(second_handler, 5)
word (*handlers[])(word, word) = {first_handler, second_handler};

// The same with a dispatcher that GCC leaves as a call, and that callheat could inline.
extern word (*states[])(word, word);
word enter_state(word left, word value) {
  MIX16 return left ? states[left % 4 == 0](left - 1, value) : value;
}
NOINLINE word forced_state(word left, word sum) {
  word operand;
  store(&operand, left);
  [[gnu::musttail]] return enter_state(left, sum + operand);
}
NOINLINE word plain_state(word left, word sum) { return enter_state(left, sum + 1); }
word (*states[])(word, word) = {forced_state, plain_state};

word test(int unseen) {
  limit_stack(4 << 20);
  const word steps = unseen ? 1000000 : 10000;
  return even(steps, 1) + recurse(unseen ? 50000 : 10000) + dispatch(steps, 1) +
         enter_state(steps, 1) + with_buffer(unseen) + without_variables(unseen);
}
