// A call whose targets are in the unit `other`, each with another linkage.
#include "test.h"

extern operation volatile operations[4];

#ifdef UNIT_other
static word local(word x) { return x * 3 + 1; }
word global(word x) { return x ^ x >> 7; }
inline word shared(word x) { return x + 11; }
static word rare(word x) { return ~x; }
operation volatile operations[4] = {local, global, shared, rare};
#endif

#ifdef UNIT_main
#include "call-operations.h"
#endif
