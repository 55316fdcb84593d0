// Chooses between a conditional branch and selects, by how often training mispredicted it.
#pragma once

#include "core/plan/cost-model.h"
#include "core/profile/function-profile.h"
#include "core/support/shares.h"

namespace callheat {

// What a branch becomes: both arms' statements, and a select for each value that they merge.
struct select_cost {
  std::uint32_t statement_count = 0;
  std::uint32_t select_count = 0;
};

constexpr std::uint32_t max_select_statements = 6;
constexpr std::uint32_t max_select_count = 4;

inline bool are_selects_profitable(const site_profile &site, const select_cost &cost) {
  // A select also makes its result wait for the comparison.
  constexpr double select_cycles = 1.5;
  constexpr double statement_cycles = 0.25;
  // The model has no history of other branches, which give away part of its mispredictions.
  constexpr double mispredicted_share = 0.5;
  return static_cast<double>(site.mispredictions) * mispredicted_share *
             cost_model::mispredict_cycles >
         static_cast<double>(site.count) *
             (cost.select_count * select_cycles + cost.statement_count * statement_cycles);
}

// Whether the branch is predictable although it goes both ways. GCC judges by frequency alone, and
// takes it for unpredictable if the rarer edge has more than 2%.
inline bool has_predictable_pattern(const site_profile &site) {
  constexpr std::uint64_t min_rarer_percent = 2;
  constexpr std::uint64_t max_mispredict_percent = 1;
  return site.values.size() == 2 &&
         !is_below_percent(site.values.back().count, site.count, min_rarer_percent) &&
         is_below_percent(site.mispredictions, site.count, max_mispredict_percent);
}

}  // namespace callheat
