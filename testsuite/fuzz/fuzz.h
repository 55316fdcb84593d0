// What the fuzz targets share. Each defines `fuzz`, and testsuite/fuzz/run gives it its seeds.
#pragma once

#include "core/support/files.h"

#include <cstdlib>
#include <fstream>

namespace callheat {

void fuzz(std::string_view input);

inline void require(bool condition) {
  if (!condition)
    std::abort();
}

// In the working directory, which is the fuzzer's own.
inline fs::path scratch_file(const fs::path &name, std::string_view content) {
  fs::path path = "fuzz-input" / name;
  fs::create_directories(path.parent_path());
  std::ofstream(path, std::ios::binary) << content;
  return path;
}

}  // namespace callheat

extern "C" int LLVMFuzzerTestOneInput(const char *data, std::size_t size) {
  callheat::fuzz({data, size});
  return 0;
}
