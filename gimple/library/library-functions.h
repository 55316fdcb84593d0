// Recognizes calls to the functions of include/callheat/library-functions.h.
#pragma once

#include "compat/gcc-headers.h"

namespace callheat {

// Nothing if the user disabled the built-in. A fortified call counts as the plain one.
std::optional<library_function> find_library_function(const gcall *);
// Null for a function without a length argument.
tree get_length_argument(const gcall *, library_function);
// The string that the pointer points to, if it is a constant that no other module can replace.
std::optional<std::string_view> find_constant_string(tree pointer);

}  // namespace callheat
