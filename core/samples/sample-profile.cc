// Arithmetic on sampled profiles.
#include "core/samples/sample-profile.h"

#include <algorithm>

namespace callheat {
namespace {

// GCC 16's discriminator of a statement in a copied loop: the base discriminator in bits 0 to 7,
// the source iterations per execution in bits 8 to 14, and a copy id from bit 15. Without a copy
// id, all bits are the base: a macro can expand to more than 255 blocks on one line.
constexpr std::uint32_t base_discriminator_mask = 0xff;
constexpr std::uint32_t multiplicity_shift = 8;
constexpr std::uint32_t multiplicity_mask = 0x7f;
constexpr std::uint32_t copy_id_shift = 15;

bool has_copy_id(sample_location location) { return location.discriminator >> copy_id_shift != 0; }

void add_functions(sample_functions &sum, const sample_functions &addend, std::uint64_t weight) {
  const auto add_count = [&](std::uint64_t &total, std::uint64_t count) {
    total = add_samples(total, multiply_samples(count, weight));
  };
  for (const auto &[symbol, source] : addend) {
    sample_function &function = sum[symbol];
    add_count(function.head_count, source.head_count);
    function.timestamp = merge_timestamps(function.timestamp, source.timestamp);
    if (function.start_line == 0) {
      function.start_line = source.start_line;
      function.binary = source.binary;
    }
    for (const auto &[location, line] : source.lines) {
      sample_line &total = function.lines[location];
      add_count(total.count, line.count);
      for (const auto &[target, count] : line.targets)
        add_count(total.targets[target], count);
    }
    for (const auto &[location, callees] : source.inlined)
      add_functions(function.inlined[location], callees, weight);
  }
}

}  // namespace

sample_location remove_copy_id(sample_location location) {
  if (has_copy_id(location))
    location.discriminator &= base_discriminator_mask;
  return location;
}

sample_line &add_line_count(sample_function &function, sample_location location,
                            std::uint64_t count) {
  const std::uint32_t multiplicity =
      has_copy_id(location) ? location.discriminator >> multiplicity_shift & multiplicity_mask : 1;
  sample_line &line = function.lines[remove_copy_id(location)];
  line.count = add_samples(line.count, multiply_samples(count, std::max(multiplicity, 1U)));
  return line;
}

void add_sample_profile(sample_profile &sum, const sample_profile &addend, std::uint64_t weight) {
  add_functions(sum.functions, addend.functions, weight);
}

}  // namespace callheat
