// The dispatcher forwards every kind of parameter and result to either version, and exceptions back.
// { dg-setup -library other }
//   { dg-final { scan-remark-times {created a local version in (with_|object::)} 6 } }
// { dg-build own -flags -g }
//   { dg-final { count-calls scale == 0 } }
//   { dg-final { same-exports } }
// { dg-build preloaded -preload override }
//   { dg-final { count-calls scale == 600000 } }
#include "test.h"

struct pair {
  double first;
  word second;
};
struct block {
  word words[8];
};
struct object {
  explicit object(word);
  object(const object &);
  virtual ~object();
  word value;
  const object *self = this;
};
PLAIN word scale(word);
pair with_registers(pair, char, long double);
block with_memory(block);
object with_object(object);
word with_address(word) noexcept;
void with_exception(word);

#if defined UNIT_other
word scale(word x) { return x * 3 + 1; }
object::object(word given) : value(scale(given)) {}
object::object(const object &other) : value(other.value) {}
object::~object() { CHECK(self == this); }
pair with_registers(pair given, char small, long double real) {
  return {given.first + static_cast<double>(real), scale(given.second) + small};
}
block with_memory(block given) {
  given.words[given.words[0] % 8] = scale(given.words[7]);
  return given;
}
object with_object(object given) {
  given.value = scale(given.value);
  return given;
}
word with_address(word given) noexcept { return scale(*HIDE(&given)); }
void with_exception(word given) {
  if (scale(given) % 20011 == 0)
    throw given;
}
#elif defined UNIT_override
word scale(word x) { return x * 5 + 2; }
#else
word test(int unseen) {
  word sum = unseen;
  block words{};
  for (word i = 0; i < RUNS; i++) {
    const pair result = with_registers({0.5, sum}, static_cast<char>(i), 2);
    words.words[0] = i;
    words = with_memory(words);
    sum = result.second + (result.first == 2.5) + words.words[3] + with_object(object(i)).value +
          with_address(i);
    try {
      with_exception(i);
    } catch (word thrown) {
      sum += thrown;
    }
  }
  return sum;
}
#endif
