// A guard must not keep a function or vtable in a program that does not otherwise use it: that code
// would take space, and may refer to symbols that this link does not have. With LTO, such a symbol
// becomes undefined and weak, so that its guard always fails.
#pragma once

#include "compat/gcc-headers.h"

namespace callheat {

// The functions and address points that the guards of one function compare with.
class guard_symbols {
public:
  void add_symbol(tree decl) { symbols_.push_back(decl); }
  // Records those that the function did not use before. Call it before the edges are rebuilt.
  void record_new_symbols(cgraph_node *) const;

private:
  std::vector<tree> symbols_;
};

}  // namespace callheat
