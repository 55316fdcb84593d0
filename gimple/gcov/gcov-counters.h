// GCC's own instrumentation: its counter arrays and the code that updates them. This directory
// holds all that the plugin knows of gcov's internals.
#pragma once

#include "core/profile/unit-index.h"

#include "compat/gcc-headers.h"

namespace callheat {

// Which of a function's counter arrays `decl` is, if any.
std::optional<gcov_array> find_gcov_array(tree decl);

// Whether the profile pass has added counters to this unit, and whether threads may share them.
bool has_gcov_instrumentation();
bool has_atomic_counters();

// A histogram of the frequent values of `value`, which needs a probe before `statement`.
struct top_value_histogram {
  gimple *statement;
  tree counters;  // Their address.
  tree value;
};

struct function_counters {
  std::map<gcov_array, tree> arrays;  // In the section that the runtime maps to a file.
  std::vector<top_value_histogram> histograms;
  std::unordered_map<basic_block, std::uint32_t> arc_counters;  // The first one in each block.
};

// Makes the current function count in new arrays, and with `keeps_gcov_arrays` in GCC's as well.
// Removes gcov's profiling of indirect calls and of the order of first runs, which the runtime does
// instead. Cleans up the CFG, so statements may be removed.
function_counters relocate_gcov_counters(bool keeps_gcov_arrays);

// Removes libgcov's own update of `histogram`.
void remove_gcov_histogram(const top_value_histogram &histogram);

// The shape, without its flow, of each function by its cgraph_node::profile_id. Available once the
// early IPA passes have ended.
std::map<unsigned, gcov_shape> collect_gcov_shapes();

}  // namespace callheat
