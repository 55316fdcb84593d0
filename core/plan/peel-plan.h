// The tests that can take executions away from a switch.
#pragma once

#include "core/plan/guard-plan.h"
#include "core/profile/function-profile.h"

namespace callheat {

// Indices are numbered from the switch's lowest case, modulo 2^64.
struct index_range {
  std::uint64_t low, high;
};

// The cases that share a block.
struct switch_arm {
  std::vector<index_range> ranges;  // Sorted.
  bool is_default = false;          // It also has every index that no arm lists.
  std::uint64_t count = 0;
};

struct case_test {
  std::size_t arm;
  index_range range;
  std::uint64_t mask = 0;  // If not 0, which indices of the range pass, from its low end.
  bool inverted = false;   // It passes for exactly the other indices.
  bool takes_whole_arm = false;

  bool is_by_index() const { return !inverted && range.low == range.high; }
  bool passes(std::uint64_t index) const;
};

struct peel_choices {
  std::vector<case_test> tests;
  std::vector<candidate> candidates;  // One for each test.
};

// Every test sends only indices of its own arm there, whatever `indices` says.
peel_choices list_peel_choices(const std::vector<switch_arm> &,
                               const std::vector<value_count> &indices, const cost_model &,
                               const options &);

}  // namespace callheat
