// Makes the guards of a promoted call.
#pragma once

#include "ipa/promote/address-points.h"
#include "ipa/promote/targets.h"

namespace callheat {

struct promotion {
  const target_count *target;
  target_plan plan;
  signature_compatibility match = signature_compatibility::exact;
  signature type;  // Of the function that will be called.
  guard_operand operand = guard_operand::address;
  tree index = NULL_TREE;  // For guard_operand::index: the variable, and its value for the target.
  tree index_value = NULL_TREE;
};

// Words that a constructor of the unit fills in, once it has checked a vtable from another unit.
class startup_checks {
public:
  // The word is the address point if the slot there holds the function, and else null.
  tree get_checked_point(const address_point &, std::uint64_t slot_offset, tree function);
  void emit_constructor() const;

private:
  std::map<std::tuple<address_point, std::uint64_t, tree>, tree> words_;
  tree statements_ = NULL_TREE;
};

// Chooses what the guard compares: the vptr or a table's index where that saves a load.
void choose_guard_operand(promotion &, const gcall *, const options &);

// Adds one guard ahead of the call. `loads_pointer` carries from one guard of a site to the next
// whether an earlier one has needed the called pointer.
void apply_promotion(gcall *, const promotion &, profile_probability, bool &loads_pointer,
                     startup_checks &);

// The function whose address the guard compares with.
tree declare_guarded_function(const promotion &, const gcall *);

}  // namespace callheat
