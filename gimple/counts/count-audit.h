// The option `audit-counts`: has the optimized program count its own blocks, so that
// scripts/audit-counts can compare them with the counts that GCC ended with.
#pragma once

#include "compat/gcc-headers.h"

namespace callheat {

// Instruments the current function, last on GIMPLE.
void instrument_for_audit();
// At the end of the unit: emits the code that writes the module's rows to descriptor 9 at exit.
void emit_audit_writer();

}  // namespace callheat
