// Trained targets that are gone, or have another type by now, break neither the link nor the call.
// { dg-setup -units other }
//   { dg-final { count-indirect > 70000 } }
//   { dg-final { count-indirect < 76000 } }
// { dg-build bfd }
// { dg-build gold -flags -fuse-ld=gold }
#include "test.h"

extern operation volatile operations[4];

#ifdef UNIT_other
word kept(word x) { return x + 11; }
#ifdef TRAINING
word removed(word x) { return x * 3; }
word retyped(word x) { return x ^ 5; }
operation volatile operations[4] = {removed, retyped, kept, kept};
#else
double retyped = 1;
static word successor(word x) { return x * 5 + 1; }
operation volatile operations[4] = {successor, successor, kept, kept};
#endif
#else
#include "call-operations.h"
#endif
