// Checks that a transform leaves each block with the count that its incoming edges have.
#pragma once

#include "compat/gcc-headers.h"

namespace callheat {

class count_check {
public:
  // Measures the current function. Its counts need not add up: GCC's own passes and a corrupt
  // profile leave differences, which only must not grow.
  count_check();
  // Reports an internal error that names the transform if they have.
  void verify_counts(const char *transform_name) const;

private:
  double initial_imbalance_;
};

}  // namespace callheat
