// A new, empty directory that the destructor removes recursively.
#pragma once

#include "core/support/files.h"

#include <cstdlib>

namespace callheat {

class temporary_directory {
public:
  explicit temporary_directory(const fs::path &parent = fs::temp_directory_path()) {
    std::string name = parent / ".callheat-XXXXXX";
    if (!mkdtemp(name.data()))
      throw std::system_error(errno, std::generic_category(), "cannot write in " + parent.string());
    path_ = name;
  }
  temporary_directory(const temporary_directory &) = delete;
  temporary_directory &operator=(const temporary_directory &) = delete;
  ~temporary_directory() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }

  const fs::path &get_path() const { return path_; }
  fs::path operator/(const fs::path &name) const { return path_ / name; }

private:
  fs::path path_;
};

}  // namespace callheat
