// The specs that link the heap runtime and its allocator.
#pragma once

#include "tool/specs/specs-writer.h"
#include "tool/support/installation.h"

namespace callheat {

void add_allocator(specs_writer &);

}  // namespace callheat
