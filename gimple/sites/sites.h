// Recognises the statements that callheat profiles.
#pragma once

#include "core/profile/unit-index.h"

#include "gimple/library/library-functions.h"

namespace callheat {

std::optional<site_kind> classify_site(gimple *);

// The sites of the current function, in the order of their ordinals. Of the conditional branches,
// only those that may become selects are sites.
std::vector<std::pair<gimple *, site_kind>> collect_sites();

// What the site's hook takes after its site_state: values or comparisons. An indirect call's hook
// also takes the caller.
std::vector<tree> list_probe_operands(gimple *, site_kind);

// The pointer that an indirect call goes through.
tree get_called_pointer(const gcall *);

// The vtable pointer of a virtual call, and the offset of the slot that the call loads from it.
struct vtable_access {
  tree vptr;
  std::uint64_t slot_offset;
};
std::optional<vtable_access> find_vtable_access(const gcall *);

// How a call to an allocation function takes its arguments.
struct allocator {
  int size_argument;
  int factor_argument = -1;     // calloc's and reallocarray's other factor.
  bool resizes = false;         // Its first argument is the block to release.
  bool returns_status = false;  // posix_memalign.
  bool is_new = false;
};
std::optional<allocator> find_allocator(const gcall *);
bool releases_block(const gcall *);

// Covers what decides whether a profile fits the body: its control flow, operations and callees.
// Leaves out strings and most constants, where __FILE__ and __LINE__ end up.
std::uint64_t hash_body(function *);

}  // namespace callheat
