// Marks a statement with the site of the profile that it came from. The mark is stored as a value
// histogram, which GCC copies with the statement when it inlines or clones, streams for LTO, and
// does not otherwise look at.
#pragma once

#include "callheat/allocators.h"
#include "core/support/ids.h"

#include "compat/gcc-headers.h"

namespace callheat {

struct site_annotation {
  id function = 0;
  std::uint32_t ordinal = 0;
  temperature hint = temperature::neither;
  std::uint64_t hinted_bytes = 0;  // Allocated in training by the contexts that have the hint.

  id get_site_id() const { return compute_site_id(function, ordinal); }
};

// All of these work on the current function.
void attach_annotation(gimple *, const site_annotation &);
std::optional<site_annotation> find_annotation(gimple *);
// Also removes GCC's own histogram of an indirect call.
void remove_annotation(gimple *);

struct annotated_site {
  gimple *statement;
  site_annotation note;
};
std::vector<annotated_site> list_annotated_sites();

}  // namespace callheat
