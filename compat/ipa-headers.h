// The headers of GCC's inliner, which only the inlining pass needs.
#pragma once

#include "compat/gcc-headers.h"

// clang-format off
#include <sreal.h>
#include <symbol-summary.h>
#include <tree-vrp.h>
#include <ipa-cp.h>
#include <ipa-prop.h>
#include <ipa-fnsummary.h>
#include <ipa-inline.h>
// clang-format on
