// The one test of whether code may exist twice. Cloning, inlining, loop versioning and dispatch
// duplication all use it.
#pragma once

#include "compat/gcc-headers.h"

namespace callheat {

// False if the block defines something that must be unique: an assembler symbol, a label whose
// address is taken, or a call that returns twice.
bool can_copy_block(basic_block);
// Whether every block of the function can be copied.
bool can_copy_body(function *);
// Whether a copy of the function under another name behaves as the function does.
bool is_cloneable(cgraph_node *);

}  // namespace callheat
