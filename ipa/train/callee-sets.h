// Which callees make a direct call worth instrumenting.
#pragma once

#include "ipa/profile/unit.h"

namespace callheat {

class callee_set {
public:
  // The functions that are small enough to clone, and have an indirect call.
  static callee_set find_dispatchers(const unit &);
  // The functions that can reach an allocation, or code outside the unit.
  static callee_set find_allocating_functions(const unit &);

  bool contains(const cgraph_node *node) const { return nodes_.contains(node); }
  // Whether the callee of the direct `call` is in the set, or could be, as it is in another unit.
  bool may_contain_callee(gimple *call) const;

private:
  std::unordered_set<const cgraph_node *> nodes_;
};

}  // namespace callheat
