// Converts the live counts files of training processes (include/callheat/live-format.h) to entries.
#pragma once

#include "core/profile/profile-directory.h"

namespace callheat {

bool is_live_counts(std::string_view bytes);
result<count_table> parse_live_counts(std::string_view bytes);

// Completes the sum of all live files of one module: adds the gcov_peak entries, and removes what
// depends on the number of files.
count_table normalize_live_counts(count_table sum);

}  // namespace callheat
