// How this unit can name a profiled target or vtable, and what it exports so that others can.
#pragma once

#include "core/profile/prepared-profile.h"
#include "core/samples/sample-index.h"

#include "gimple/driver/proposal.h"

#include "ipa/profile/unit.h"

namespace callheat {

// What a guard compares with and what it then calls. Declarations are made only when it is applied,
// so that a target that gets no guard leaves no trace.
struct target_plan {
  cgraph_node *node = nullptr;  // The definition, if it is in this unit.
  std::string name;             // Else the weak symbol to compare with,
  std::string clone;            // and a clone to call instead, if it exists.
  symbol_visibility visibility = VISIBILITY_HIDDEN;
  cgraph_node *local_clone = nullptr;
  bool inlinable = false;
};

class target_table {
public:
  target_table(const unit &, const prepared_profile *, const sample_index *);

  // The unit's definition of a trained function, or null.
  cgraph_node *find_definition(const symbol &) const;

  // `version` is the clone that the site should reach, or 0.
  std::expected<target_plan, refusal> plan_target(const target_count &, id version) const;

  void add_clone(cgraph_node *original, id version, cgraph_node *clone);
  cgraph_node *find_clone(cgraph_node *original, id version) const;

  // Defines the aliases through which other units reach this one's targets and vtables.
  void export_targets() const;

private:
  const unit &unit_;
  const prepared_profile *profile_;
  const sample_index *samples_;
  std::unordered_map<id, cgraph_node *> by_key_;
  std::map<std::pair<cgraph_node *, id>, cgraph_node *> clones_;
};

}  // namespace callheat
