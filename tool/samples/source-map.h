// Maps a binary's code to inline stacks and source locations, from its DWARF.
#pragma once

#include "core/samples/interval-map.h"
#include "core/samples/sample-profile.h"
#include "tool/samples/elf-file.h"

#include <deque>
#include <set>

namespace callheat {

// One out-of-line or inlined instance of a function.
struct function_scope {
  sample_symbol symbol;
  std::uint32_t start_line = 0;
  const function_scope *caller = nullptr;  // Null for an out-of-line instance.
  sample_location call;                    // The location in `caller`.
  const function_scope *root = nullptr;    // The out-of-line instance that contains this one.
  std::uint64_t entry_address = 0;         // Of an out-of-line instance.
};

struct source_position {
  const function_scope *scope;
  sample_location location;  // With GCC's copy id, if the code has one.
};

struct source_map {
  std::deque<function_scope> scopes;
  interval_map<source_position> positions;
};

// Maps all code of the functions that contain one of `addresses`, in near-linear time.
source_map build_source_map(const elf_file &binary, const std::set<std::uint64_t> &addresses);

}  // namespace callheat
