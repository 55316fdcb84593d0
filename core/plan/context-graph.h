// The heap contexts of a profile: call chains that end in an allocation, with recursion folded,
// and each with a temperature.
#pragma once

#include "core/profile/program-profile.h"

namespace callheat {

struct heap_context {
  std::vector<site_ref> chain;  // Outermost call first, the allocation last; no recursive calls.
  heap_statistics figures;
  temperature heat = temperature::neither;

  double mean_live_bytes() const;
  double lifetime_share() const;  // The mean lifetime of a block, as a share of the run.
  double density() const;         // Accesses for each kilobyte and tick.
};

struct context_graph {
  std::vector<heap_context> contexts;
  std::unordered_map<id, id> cycles;  // For each function, its cycle's representative.
  // The functions that each site was seen to enter, by their cycle.
  std::map<std::pair<site_ref, id>, std::set<id>> callees;

  id get_cycle(id function) const;
  bool is_in_same_cycle(id a, id b) const { return get_cycle(a) == get_cycle(b); }
  // The functions through which a call at `site` was seen to enter the cycle of `function`.
  const std::set<id> &get_entry_functions(const site_ref &site, id function) const;
};

context_graph build_context_graph(const program_profile &);

// Checks the invariants that cloning relies on.
result<> verify_context_graph(const context_graph &, const program_profile &);

const char *get_temperature_name(temperature);

}  // namespace callheat
