// Finds where calling context matters. A rule is a call chain, and what the last site of the
// chain should do when it is reached through it; core/plan/clone-plan.h turns rules into clones.
#pragma once

#include "core/options.h"
#include "core/plan/context-graph.h"

namespace callheat {

struct rule_step {
  site_ref site;
  double share = 0;  // Of the executions of the site's function that follow this rule.
};

struct clone_rule {
  std::vector<rule_step> chain;  // Outermost first. Every function but the first gets a clone.
  temperature hint = temperature::neither;
  target_shares targets;
  double benefit_cycles = 0;
  std::uint64_t bytes = 0;
};

// The shortest chains that each give an allocation one temperature.
std::vector<clone_rule> collect_heap_rules(const context_graph &, const options &);

// Callers that see fewer targets at an indirect call than the call has in all.
std::vector<clone_rule> collect_caller_rules(const program_profile &, const options &);

}  // namespace callheat
