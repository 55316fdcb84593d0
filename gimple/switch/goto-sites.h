// Recognizes `goto *table[index]` with a static table.
#pragma once

#include "compat/gcc-headers.h"

namespace callheat {

// The index, if the statement loads the target of a computed goto from such a table; else null.
tree find_goto_index(gimple *load);

// The goto that is the only use of what the statement loads, directly or through PHIs; else null.
// GCC merges all computed gotos of a function into one.
gimple *find_goto(gimple *load);

}  // namespace callheat
