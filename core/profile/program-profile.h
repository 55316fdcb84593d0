// A whole profile directory in memory, with its counts joined to their names.
#pragma once

#include "core/profile/function-profile.h"
#include "core/support/files.h"

#include <algorithm>
#include <memory>
#include <set>
#include <unordered_map>

namespace callheat {

struct trained_function {
  function_info info;
  std::shared_ptr<const std::vector<std::string>> files;
  function_profile counts;
  std::string binary;  // The executable or library in which it ran most; empty if unknown.
};

struct site_ref {
  id function = 0;
  std::uint32_t ordinal = 0;
  auto operator<=>(const site_ref &) const = default;
};

struct heap_statistics {
  double allocations = 0;
  double bytes = 0;
  double accesses = 0;
  double kilobyte_ticks = 0;
  double run_ticks = 0;
  double runs = 0;
};

// A node of the tree of calling contexts.
struct context_entry {
  id site = 0;
  id parent = 0;
  heap_statistics figures;
};

struct program_profile {
  std::map<id, trained_function> functions;
  std::unordered_map<id, site_ref> sites;
  // The calls at a site to each target, by the site that called the site's function.
  std::map<site_ref, std::map<site_ref, std::map<id, std::uint64_t>>> targets_by_caller;
  std::map<id, context_entry> contexts;
  std::set<int> gcc_majors;
  std::vector<failure> skipped;  // Files that could not be used, and runs that were lost.

  bool is_empty() const {
    return std::ranges::none_of(functions,
                                [](const auto &function) { return function.second.counts.weight; });
  }
  const function_info &info(id function) const { return functions.at(function).info; }
  const site_info &info(const site_ref &site) const {
    return info(site.function).sites[site.ordinal];
  }
  const std::string &get_file(const site_ref &site) const {
    return (*functions.at(site.function).files)[info(site).file];
  }
  // Whether a call at `site` can have entered `function` with no other frame between.
  bool can_call(const site_ref &site, id function) const;
};

// Fails only if the directory is missing. A bad file is skipped, and listed in the result.
result<program_profile> load_profile(const fs::path &directory);

}  // namespace callheat
