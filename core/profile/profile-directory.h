// The files of a profile directory: counts/*.counts, counts/*.lost and units/*.json.
#pragma once

#include "core/profile/unit-index.h"
#include "core/support/files.h"

#include <map>

namespace callheat {

// Sorted by name; empty if `directory` is missing.
std::vector<fs::path> list_files(const fs::path &directory, std::string_view extension);
inline std::vector<fs::path> list_counts_files(const fs::path &profile) {
  return list_files(profile / "counts", ".counts");
}
inline std::vector<fs::path> list_unit_files(const fs::path &profile) {
  return list_files(profile / "units", ".json");
}

using count_table = std::vector<count_entry>;  // Sorted, each key once.

// Sorts `entries`, and adds up those with equal keys.
count_table make_count_table(std::vector<count_entry> entries);
void add_counts(count_table &sum, count_table addend, std::uint64_t weight = 1);

// The merged format.
result<count_table> parse_counts(std::string_view bytes);
std::string write_counts(const count_table &);

// One file, merged or live.
result<count_table> read_counts(const fs::path &);

struct stored_counts {
  // By the name of the module's merged file. The tables do not depend on how concurrent processes
  // were spread over live files.
  std::map<std::string, count_table> modules;
  std::vector<failure> errors;
};
stored_counts read_all_counts(const fs::path &profile);

// The text of a unit's index, checked against the hash in its file's name.
result<std::string> read_unit_text(const fs::path &);

}  // namespace callheat
