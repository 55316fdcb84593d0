// Targets of a call inside a shared library are promoted there.
// { dg-setup -library other }
//   { dg-final { count-indirect < 3000 } }
// { dg-build bfd }
// { dg-build gold -flags -fuse-ld=gold -lto no }
#include "test.h"

#ifdef UNIT_other
static word local(word x) { return x * 3 + 1; }
word exported(word x) { return x ^ x >> 7; }
__attribute__((visibility("hidden"))) word concealed(word x) { return x + 11; }
static operation volatile operations[] = {local, exported, concealed, local};

#include "call-operations.h"
#endif
