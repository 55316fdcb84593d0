// The one rule for what may be trusted at compile time: a definition, only if neither the linker
// nor the dynamic loader can put a different one in its stead.
#pragma once

#include "compat/gcc-headers.h"

namespace callheat {

// Whether every use of this name reaches the definition that the unit has, or a copy that the
// language requires to be equivalent.
bool is_trusted_definition(symtab_node *name);

// With -ffunction-sections, --gc-sections drops unused functions together with their undefined
// references. A guard that names such a function would keep it, and the link would fail.
bool may_link_discard_code();
// Whether new code may name a symbol of this unit: no link discards code, or the symbol leads to no
// undefined one.
bool can_add_reference(symtab_node *target);

}  // namespace callheat
