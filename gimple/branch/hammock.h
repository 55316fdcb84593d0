// A conditional branch whose two short arms join again.
#pragma once

#include "core/plan/branch-plan.h"

#include "compat/gcc-headers.h"

namespace callheat {

struct hammock {
  gcond *test;
  edge true_exit, false_exit;        // The edges by which the arms enter the join.
  std::vector<gimple *> statements;  // Of both arms.

  // The join's PHIs that get a different value from each arm.
  std::vector<gphi *> list_merging_phis() const;
  select_cost compute_cost() const;
};

// Nothing unless each arm is a chain of blocks with only assignments to registers, and the target
// has a select instruction for each merged value.
std::optional<hammock> find_hammock(gcond *);

// Before inlining: whether the arms, which may themselves have branches, are short enough for
// training to measure the branch.
bool may_become_select(gcond *);

}  // namespace callheat
