// Which calls callheat may have inlined that stock GCC would not.
#pragma once

#include "compat/ipa-headers.h"

namespace callheat {

// The function that the call is in once inlining is done.
cgraph_node *get_root_caller(const cgraph_edge *);

// Stricter than GCC's own test, which is private to its inliner: any difference in options refuses.
bool can_inline(cgraph_edge *);

// Stack use is behaviour: a program that fits in its stack with stock GCC has to fit with callheat.
class stack_limits {
public:
  // Takes the frames that functions have now for those of stock GCC.
  stack_limits();
  // False if the callee must keep its own frame, or would enlarge a frame that recursion repeats.
  bool allows_inlining(cgraph_edge *) const;

private:
  // By uid, for the functions that may be recursive.
  std::unordered_map<int, HOST_WIDE_INT> recursive_frame_bytes_;
};

// GCC's limits on large functions and large frames.
bool is_within_growth_limits(cgraph_edge *, int growth);

}  // namespace callheat
