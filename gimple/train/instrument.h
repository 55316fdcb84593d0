// Adds the calls to the training runtime to the current function.
#pragma once

#include "gimple/gcov/gcov-counters.h"
#include "gimple/sites/annotations.h"

namespace callheat {

// Adds a probe to each of the sites whose kind has one, and returns how many. With `by_caller`, the
// indirect calls are also counted for each caller.
std::size_t instrument_sites(const std::vector<annotated_site> &, bool by_caller);

// `site` must be unique, but names no site of the unit's index.
void instrument_histogram(const top_value_histogram &, id site);

// Tells a callee that records by caller where this call came from.
void emit_caller_id_store(const annotated_site &);

// What the runtime records when a function first runs. Each tree is a variable, or null.
struct entry_data {
  id function;
  bool may_be_target;  // Whether its address is registered.
  tree time_counter;
  tree symbol_list;
};
void instrument_entry(const entry_data &);

// GCC keeps counters in registers until a loop ends. This makes each iteration store them, in the
// loops that may run until the process is killed.
void store_counters_in_endless_loops();

}  // namespace callheat
