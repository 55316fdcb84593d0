// The package files that a build cycle writes. One that may hold instrumented code must not stay
// under its release name.
#pragma once

#include "core/support/files.h"

#include <set>

namespace callheat {

class package_tracker {
public:
  // Adds the packages written since `start` that `log` or debian/files names, or that are in the
  // current directory. Other builds may be writing to the parent directory, so it is not listed.
  void collect_packages(const fs::path &log, fs::file_time_type start);

  // Renames each package to NAME.instrumented.
  void quarantine_packages() const;
  void restore_packages() const;
  void remove_quarantined_packages() const;
  void warn_of_quarantined_packages() const;

  void save_list(const fs::path &file) const;
  void load_list(const fs::path &file);

private:
  std::set<fs::path> packages_;
};

}  // namespace callheat
