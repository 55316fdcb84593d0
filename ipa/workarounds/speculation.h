// GCC guards indirect calls too: from gcov's histograms, and with -fdevirtualize-speculatively or
// -fspeculatively-call-stored-functions from the class hierarchy and from stores.
#pragma once

#include "compat/gcc-headers.h"

namespace callheat {

// Removes that speculation where it is wrong or redundant, just before GCC applies its inlining
// decisions to the function. With `has_plain_profile`, GCC may know targets that callheat cannot.
void remove_gcc_speculation(cgraph_node *, bool has_plain_profile);

}  // namespace callheat
