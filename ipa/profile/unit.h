// The functions of the translation unit, under the ids that both builds give them. They are taken
// just before GCC's profile pass, where the two builds still have the same code.
#pragma once

#include "core/profile/unit-index.h"

#include "gimple/inspect/walk.h"

namespace callheat {

struct unit_function {
  cgraph_node *node;  // Valid until the pass after `profile` ends; no node is removed before.
  function_info info;
  id trained_key = 0;  // The body that the profile knows by this name, even if it has changed.
  bool has_profile = false;  // Whether the profile of this very body is applied.
};

struct unit {
  std::vector<unit_function> functions;
  std::vector<std::string> files;
  bool reports_staleness = false;  // Off for an unknown unit under -Wno-missing-profile.

  // Identifies every function. With `mark_sites`, also lists and annotates its sites, and marks its
  // musttail calls for GCC's profile pass.
  static unit collect(bool mark_sites);
};

id compute_decl_name_id(tree decl);
linkage get_linkage(symtab_node *);

// The function's aliases, at any depth.
std::vector<cgraph_node *> list_aliases(cgraph_node *);

// Gives no_profile_instrument_function to the functions that must have no counters or probes:
// - ifunc resolvers and their callees in this unit, which run before relocation is done;
// - naked functions, whose registers any added code would clobber;
// - those that -fprofile-exclude-files or -fprofile-filter-files leaves out.
void exempt_resolvers();
void exempt_function(cgraph_node *);
bool is_exempt(const cgraph_node *);

}  // namespace callheat
