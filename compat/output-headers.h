// GCC's header for writing assembly, which only the audit of counts needs.
#pragma once

#include "compat/gcc-headers.h"

#include <output.h>
