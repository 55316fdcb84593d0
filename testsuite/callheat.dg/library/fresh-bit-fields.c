// Storing a bit-field through a word that has no value yet does not make GCC warn.
// { dg-build default -flags -Wall }
//   { dg-final { scan-remark widened } }
#include "test.h"

struct packed {
  unsigned kind : 2, length : 30;
};

OPAQUE word kind_of(struct packed *value) { return value->kind; }

word test(int unseen) {
  word sum = 0;
  for (word i = 0; i < RUNS; i++) {
    struct packed fresh;
    fresh.kind = i + unseen;
    sum += kind_of(&fresh);
  }
  return sum;
}
