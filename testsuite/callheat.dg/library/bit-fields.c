// A narrow bit-field is stored through its whole word, and no neighbour changes: neither the other
// bit-fields, signed ones included, nor the members around them.
// { dg-build on -set widen-bit-fields=on }
//   { dg-final { scan-remark "widened a bit-field's store in set_tag" } }
//   { dg-final { scan-code-not {movzbl} set_tag } }
// { dg-build off -set widen-bit-fields=off -lto no }
//   { dg-final { scan-code {movzbl} set_tag } }
#include "test.h"

struct key {
  unsigned before;
  unsigned tag : 2;
  int delta : 7;
  unsigned length : 23;
  char after;
};
struct __attribute__((packed)) odd {
  char before;
  unsigned low : 3;
  unsigned high : 13;
  char after;
};

OPAQUE void set_tag(struct key *key, unsigned tag) { key->tag = tag; }
OPAQUE void set_rest(struct key *key, struct odd *odd, int value) {
  key->delta = value;
  key->length = value;
  odd->low = value;
  odd->high = ~value;
}

word test(int unseen) {
  struct key key = {1, 0, 0, 0, 2};
  struct odd odd = {3, 0, 0, 4};
  word sum = 0;
  for (int i = 0; i < RUNS; i++) {
    const int value = unseen ? -i * 977 : i;
    set_rest(&key, &odd, value);
    set_tag(&key, i);
    CHECK(key.tag == (i & 3) && key.length == (value & 0x7fffff) && odd.low == (value & 7));
    CHECK(key.before == 1 && key.after == 2 && odd.before == 3 && odd.after == 4);
    sum = sum * 5 + key.delta + odd.high;
  }
  return sum;
}
