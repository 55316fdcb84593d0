// The inputs of GCC's profile pass: which functions it handles, and the counts that it reads.
#pragma once

#include "core/profile/gcda-writer.h"

#include "compat/gcc-headers.h"

namespace callheat {

// -fprofile-exclude-files and -fprofile-filter-files, whose test GCC does not export.
class source_filter {
public:
  source_filter();
  ~source_filter();
  bool excludes_function(tree decl) const;

private:
  struct pattern_list;
  std::unique_ptr<const pattern_list> excluded_, included_;
};

// Whether the profile pass reads counts for this unit, and does nothing else.
bool reads_gcov_counts();

// Makes the profile pass read these counters, with a hot threshold from at least `min_peak`.
void supply_gcov_counts(const std::vector<std::pair<cgraph_node *, const function_profile *>> &,
                        std::uint64_t min_peak);

}  // namespace callheat
