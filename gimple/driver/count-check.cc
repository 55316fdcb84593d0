#include "gimple/driver/count-check.h"

#include "gimple/inspect/walk.h"

namespace callheat {
namespace {

// The sum of the differences between each block's count and that of its incoming edges.
double compute_imbalance() {
  double imbalance = 0;
  basic_block block;
  FOR_EACH_BB_FN (block, cfun) {
    double incoming = 0;
    for (const edge entry : block->preds)
      incoming += static_cast<double>(get_count(entry->count()));
    imbalance += std::abs(incoming - static_cast<double>(get_count(block)));
  }
  return imbalance;
}

}  // namespace

count_check::count_check() : initial_imbalance_(compute_imbalance()) {}

void count_check::verify_counts(const char *transform_name) const {
  // A difference is repeated in each copy of its block. Counts are rounded, and unseen code gets
  // counts of up to 64 that no edge brings.
  constexpr double max_copy_count = 32;
  constexpr double error_per_block = 100;
  constexpr double relative_error = 0.001;
  const double tolerance = error_per_block * n_basic_blocks_for_fn(cfun) +
                           relative_error * static_cast<double>(get_count(cfun->cfg->count_max));
  if (const double imbalance = compute_imbalance();
      imbalance > initial_imbalance_ * max_copy_count + tolerance)
    internal_error(
        "callheat: after %qs, the counts of blocks and edges differ by %s, and before by %s",
        transform_name, std::format("{:.0f}", imbalance).c_str(),
        std::format("{:.0f}", initial_imbalance_).c_str());
}

}  // namespace callheat
