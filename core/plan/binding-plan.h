// Which functions of a shared library get a local version, and which interposed names disable it.
#pragma once

#include "core/plan/cost-model.h"

#include <cstdint>
#include <vector>

namespace callheat {

// A local version is a second copy of the function, so it has to save as much for each instruction
// as inlining does.
inline bool is_local_version_profitable(std::uint64_t bound_call_count, std::uint64_t function_size,
                                        std::uint64_t max_count) {
  return static_cast<double>(bound_call_count) * cost_model::binding_cycles >=
         static_cast<double>(function_size) *
             cost_model::compute_min_inline_benefit(cost_model::estimate_run_cycles(max_count));
}

// The exported names that local versions bind are hashed to the bits of a word. At start-up the
// library computes the word of the names that are interposed.
using export_mask = std::uint64_t;

constexpr export_mask get_export_bit(std::size_t name_index) {
  return export_mask{1} << name_index % 64;
}

struct local_version_info {
  export_mask bound_names = 0;       // The names that its own calls bind.
  std::vector<std::size_t> callers;  // The indices of the local versions that call it.
};

// For each version, the names that it or any version that it reaches binds.
inline std::vector<export_mask> plan_export_masks(const std::vector<local_version_info> &versions) {
  std::vector<export_mask> masks;
  std::vector<std::size_t> pending;
  for (const local_version_info &version : versions) {
    pending.push_back(masks.size());
    masks.push_back(version.bound_names);
  }
  // A mask grows at most 64 times, so this is linear in the number of calls.
  while (!pending.empty()) {
    const std::size_t callee = pending.back();
    pending.pop_back();
    for (const std::size_t caller : versions[callee].callers)
      if (masks[callee] & ~masks[caller]) {
        masks[caller] |= masks[callee];
        pending.push_back(caller);
      }
  }
  return masks;
}

}  // namespace callheat
