#pragma once

#include "compat/gcc-headers.h"

namespace callheat {

// A name of the function that cannot be interposed, or null if there can be none.
cgraph_node *get_local_alias(symtab_node *function);

}  // namespace callheat
