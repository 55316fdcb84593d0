// Inline code for the common cases of the C library's functions. Each path returns what the
// function is specified to return, reads no byte that the call might not read, and leaves the call
// as its fallback.
#pragma once

#include "core/plan/length-plan.h"

#include "gimple/library/library-functions.h"

namespace callheat {

struct library_call {
  gcall *statement;
  library_function function;
  const site_profile &site;
  const options &opts;
};

struct library_path {
  std::string method;   // For the remark.
  std::uint64_t count;  // The part of the site's count that the path serves.
  std::uint64_t size;
  std::function<void()> emit;
};

// One for each family in include/callheat/library-functions.h. Nothing if no path applies; a path
// without `emit` if none pays.
#define CALLHEAT_PLANNER(family) std::optional<library_path> plan_##family(const library_call &);
CALLHEAT_LIBRARY_FAMILIES(CALLHEAT_PLANNER)

}  // namespace callheat
