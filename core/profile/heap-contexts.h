// Builds the tree of heap contexts from a profile's entries.
#pragma once

#include "core/profile/profile-directory.h"
#include "core/profile/program-profile.h"

namespace callheat {

constexpr std::size_t max_chained_contexts = 1 << 17;

void add_statistics(heap_statistics &sum, const heap_statistics &addend);

// The `max_chained_count` allocating contexts with the most live bytes keep their callers. Each of
// the others is added to a context that has only its allocation site.
std::map<id, context_entry> collect_contexts(const count_table &,
                                             std::size_t max_chained_count = max_chained_contexts);

}  // namespace callheat
