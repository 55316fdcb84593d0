// Puts a guarded alternative before a call, which stays as the fallback. Promotion, clones,
// library calls, casts and heap hints are all this one edit:
//
//   x = call (...)     =>     if (first requirement) and (second requirement) ...
//                               x1 = fast path
//                             else
//                               x2 = call (...)
//                             x = PHI <x1, x2>
//
// Several paths before one call are tried in the order in which they were made. A path has to end
// in yield_value, yield_call or fall_back, and the function needs repair_function() afterwards.
#pragma once

#include "gimple/emit/emitter.h"

namespace callheat {

class fast_path : public emitter {
public:
  explicit fast_path(gcall *fallback);

  // Goes on only if this holds, and else falls back.
  void require_condition(tree_code, tree first, tree second, profile_probability holds);
  void require_nonnull(tree pointer, profile_probability holds = profile_probability::always());
  void require_linked(tree decl) { require_nonnull(is_linked(decl)); }
  // Of two functions or variables, as this unit names them.
  void require_same_address(tree first, tree second);

  // Ends the path with this as the call's result; null if it has none.
  void yield_value(tree value);
  // Ends it so if the condition holds, and else goes on.
  void yield_if(tree_code, tree first, tree second, profile_probability holds, tree value);

  // Ends the path with a call of this type and with these arguments, which takes over the
  // fallback's result, exception region, abnormal edges, return slot and location.
  gcall *yield_call(tree callee, tree type, const std::vector<tree> &arguments);

  void fall_back();

private:
  void create_exit_edge(basic_block, int flags, profile_probability, tree result);
  void copy_exceptional_edges(gcall *direct);
  tree convert_to_result(tree value);

  gcall *fallback_;
  basic_block slow_;
  basic_block join_;
  tree result_ = NULL_TREE;  // The result of the PHI, which itself moves as it grows.
};

// Whether control can come back from the call, which a fast path needs.
bool returns_normally(gcall *);

}  // namespace callheat
