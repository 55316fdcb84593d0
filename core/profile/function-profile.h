// All that the optimized build needs to know of one function.
#pragma once

#include "callheat/allocators.h"
#include "core/profile/unit-index.h"

#include <map>

namespace callheat {

struct vtable_count {
  symbol point;
  std::uint64_t count = 0;
  CALLHEAT_FIELDS(point, count)
};

struct target_count {
  symbol function;  // With key 0: the targets that are unknown, or a cast's objects.
  std::uint64_t count = 0;
  std::uint64_t mispredictions = 0;
  bool imported = false;              // In another module than the site, or not instrumented.
  std::vector<vtable_count> vtables;  // Hottest first.
  CALLHEAT_FIELDS(function, count, mispredictions, imported, vtables)
};

struct value_count {
  std::uint64_t value = 0;
  std::uint64_t count = 0;
  std::uint64_t mispredictions = 0;
  CALLHEAT_FIELDS(value, count, mispredictions)
};

struct site_profile {
  std::uint64_t count = 0;
  std::uint64_t mispredictions = 0;
  std::vector<target_count> targets;  // Hottest first.
  std::vector<value_count> values;    // A switch's indices or a call's lengths, hottest first.
  // The lowest `coverage` that includes the site in an executable or library that ran it.
  std::uint32_t min_coverage_percent = 0;
  CALLHEAT_FIELDS(count, mispredictions, targets, values, min_coverage_percent)

  // The count that the site needs to be hot at `coverage_percent`.
  std::uint64_t get_cutoff(std::uint64_t coverage_percent) const {
    return coverage_percent >= min_coverage_percent ? 0 : UINT64_MAX;
  }
};

// A target's part in the calls that one version makes at a site, in sixteenths.
using target_shares = std::map<id, std::uint32_t>;

// What one version of a function does differently at one site.
struct site_choice {
  temperature hint = temperature::neither;
  std::map<id, id> callee_versions;  // By the callee's function id.
  target_shares targets;
  std::uint64_t bytes = 0;  // Allocated in the contexts that this choice serves.
  CALLHEAT_FIELDS(hint, callee_versions, targets, bytes)
};

struct function_version {
  id name = 0;                                   // 0 for the original.
  double share = 1;                              // Of the function's counts.
  std::map<std::uint32_t, site_choice> choices;  // By ordinal.
  CALLHEAT_FIELDS(name, share, choices)
};

// A counter or top value of gcov's that is not zero.
struct gcov_count {
  gcov_array array = gcov_array::arcs;
  std::uint32_t index = 0;
  bool is_top_value = false;
  std::uint64_t value = 0;
  std::uint64_t count = 0;
  CALLHEAT_FIELDS(array, index, is_top_value, value, count)
};

// A chain of clones that the plan gave up, at the site where it would have started.
struct declined_chain {
  std::uint32_t ordinal = 0;
  refusal reason = refusal::over_budget;
  std::uint64_t bytes = 0;
  CALLHEAT_FIELDS(ordinal, reason, bytes)
};

struct function_profile {
  gcov_shape shape;
  std::vector<gcov_count> counters;
  std::uint64_t peak = 0;     // The highest counter of the modules that it ran in.
  std::uint64_t weight = 0;   // The sum of its own arc counters.
  std::uint64_t divisor = 1;  // For the counts of its blocks; the same in the whole program.
  std::map<std::uint32_t, site_profile> sites;  // By ordinal.
  std::vector<function_version> versions;       // The original first, if there are any.
  std::vector<declined_chain> declined;
  CALLHEAT_FIELDS(shape, counters, peak, weight, divisor, sites, versions, declined)
};

// The trained bodies under one name.
struct name_profile {
  std::vector<id> functions;
  id hottest = 0;  // 0 if none of them ran.
  CALLHEAT_FIELDS(functions, hottest)
};

}  // namespace callheat
