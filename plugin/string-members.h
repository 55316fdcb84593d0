// libstdc++ declares std::string with `extern template`, so GCC compiles none of its larger members
// and can only call them. This has the C++ front end instantiate those that the unit uses, as it
// does for inline ones. ipa/library/string-copies.cc then makes private copies of them.
#pragma once

#include "compat/gcc-headers.h"

namespace callheat {

class string_member_marker {
public:
  // Call with each function that the front end starts to parse.
  void inspect_declaration(tree decl);

private:
  // The front end keeps these alive.
  tree string_type_ = NULL_TREE;
  tree sample_member_ = NULL_TREE;
  bool is_finished_ = false;
};

}  // namespace callheat
