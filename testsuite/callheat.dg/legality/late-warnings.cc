// GCC does not warn of an inlined target that a guard keeps from a smaller object.
// { dg-options "-Wall -Wextra -Werror" }
// { dg-build default }
//   { dg-final { scan-remark {promoted call to large::} } }
#include "test.h"

struct small {
  virtual word get_size() const { return 1; }
};
struct line : small {
  word first = 1;
  word get_size() const override { return first; }
};
struct medium : small {
  word first = 1, second = 2;
  word get_size() const override { return first * second; }
};
struct large : small {
  word first = 1, second = 2, third = 3;
  word get_size() const override { return first * second * third; }
};
small *objects[] = {new line, new medium, new large};

OPAQUE void publish(small &) {}
word sum_sizes(const small &object) {
  word sum = 0;
  for (int round = 0; round < 4; round++)
    sum = sum * 3 + object.get_size();
  return sum;
}

word test(int unseen) {
  word sum = unseen;
  for (word i = 0; i < RUNS; i++) {
    sum += sum_sizes(*objects[i % 3]);
    if (i % 1000 == 0) {
      small *object = new small;
      publish(*object);
      sum += sum_sizes(*object);
    }
  }
  return sum;
}
