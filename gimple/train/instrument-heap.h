// The heap profiler's instrumentation of the current function.
#pragma once

#include "gimple/sites/annotations.h"

namespace callheat {

// Keeps the shadow stack around `calls`, the sites that may lead to an allocation, and records
// each allocation and release.
void instrument_allocations(const std::vector<annotated_site> &calls);

// Samples loads and stores through pointers. Runs last, when only the real accesses are left.
// Returns whether it changed the function.
bool instrument_accesses();

}  // namespace callheat
