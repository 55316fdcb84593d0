// The specs of a training build.
#pragma once

#include "tool/specs/specs-writer.h"
#include "tool/support/installation.h"

namespace callheat {

void add_training(specs_writer &, const fs::path &profile);

}  // namespace callheat
