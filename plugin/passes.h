// Puts our passes among GCC's.
#pragma once

#include "plugin/compilation.h"

namespace callheat {

void register_passes(const char *plugin_name, compilation &);

}  // namespace callheat
