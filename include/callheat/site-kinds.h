// SPDX-License-Identifier: MIT
// The kinds of statement that callheat profiles, and the probe of each. A new probe is a row here,
// a recognizer with its operands in gimple/sites/sites.cc, and a hook in
// runtime/profile/site-hooks.cc.
#pragma once

#include <cstdint>

namespace callheat {

// Profiles store these numbers.
enum class site_kind : std::uint8_t {
  direct_call = 0,
  indirect_call = 1,
  virtual_call = 2,
  table = 3,
  library_call = 4,
  cast = 5,
  allocation = 6,
  branch = 7,
  computed_goto = 8,
};

enum class probe_data : std::uint8_t { none, targets, values };

struct site_kind_info {
  site_kind kind;
  // A function numbers its sites by generation, then in statement order. A new kind takes a new
  // generation, so that the ordinals in stored profiles keep their meaning.
  unsigned generation;
  const char *hook;  // Takes the site_state and the probe's operands. Null if there is no probe.
  probe_data data;
  bool is_sampled;
  bool is_indirect_branch;  // Whether its executions are part of the total that `coverage` divides.
};

constexpr site_kind_info site_kind_table[] = {
    {site_kind::direct_call, 0, nullptr, probe_data::none, false, false},
    {site_kind::indirect_call, 0, "callheat_probe_call", probe_data::targets, false, true},
    {site_kind::virtual_call, 0, "callheat_probe_call", probe_data::targets, false, true},
    {site_kind::table, 0, "callheat_probe_switch", probe_data::values, true, true},
    {site_kind::library_call, 0, "callheat_probe_library_call", probe_data::values, true, false},
    {site_kind::cast, 0, "callheat_probe_cast", probe_data::targets, true, false},
    {site_kind::allocation, 0, nullptr, probe_data::none, false, false},
    {site_kind::branch, 1, "callheat_probe_branch", probe_data::values, true, false},
    // An interpreter's dispatch would leave no share of `coverage` for its calls.
    {site_kind::computed_goto, 1, "callheat_probe_switch", probe_data::values, true, false},
};

// Null for a number that names no kind.
constexpr const site_kind_info *find_info(site_kind kind) {
  for (const site_kind_info &row : site_kind_table)
    if (row.kind == kind)
      return &row;
  return nullptr;
}

constexpr const site_kind_info &get_info(site_kind kind) { return *find_info(kind); }

constexpr bool is_indirect_call(site_kind kind) {
  return kind == site_kind::indirect_call || kind == site_kind::virtual_call;
}

}  // namespace callheat
