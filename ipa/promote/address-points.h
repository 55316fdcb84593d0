// How code names the value that the vptr of one class holds. A vtable of another unit is never
// referred to by name: it may be local, or gone, and LTO would compare our declaration with the
// class. Its own unit exports a constant instead, which holds the address point, the table's
// end, and the address point of a table with the same content that LTO can read in any partition.
#pragma once

#include "core/profile/prepared-profile.h"

#include "gimple/emit/emitter.h"

namespace callheat {

class address_point {
public:
  // Whether the unit can name it. `declare_point` may then add a declaration.
  static bool is_available(const symbol &);
  static address_point declare_point(const symbol &);

  tree get_variable() const { return variable_; }
  // Emits its value, which is null if no unit exports it. Under LTO this folds to a constant.
  tree emit_value(emitter &) const;

  // Emits the content of a slot. Only valid where an object has this vptr.
  tree load_slot(emitter &, std::uint64_t slot_offset) const;
  // Whether this unit can see that the slot holds the function.
  bool is_known_to_hold(std::uint64_t slot_offset, tree function) const;

  // For a function that is not yet GIMPLE: whether the table is linked and reaches to this slot,
  // which under a stale profile it may not; and, if so, its value.
  tree build_slot_test(std::uint64_t slot_offset) const;
  tree build_expression() const;

  bool operator<(const address_point &other) const {
    return std::pair(DECL_UID(variable_), offset_) <
           std::pair(DECL_UID(other.variable_), other.offset_);
  }

private:
  address_point(tree variable, std::uint32_t offset) : variable_(variable), offset_(offset) {}
  bool is_vtable() const { return DECL_VIRTUAL_P(variable_); }
  tree build_exported_reference(unsigned index) const;

  tree variable_;  // The vtable, or a weak reference to the exported constant.
  std::uint32_t offset_;
};

// Exports the address points of this unit's vtables that some site guards on.
void export_address_points(const prepared_profile &);

// Whether a constant that the program holds is certainly the address of `function`.
bool is_address_of(tree held, tree function);

}  // namespace callheat
