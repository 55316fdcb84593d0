// The training build of one unit.
#pragma once

#include "core/options.h"

#include "ipa/profile/unit.h"

namespace callheat {

class trainer {
public:
  explicit trainer(const options &opts) : opts_(opts) {}

  // Just after GCC's profile pass, so that its counters fit the code of the optimized build.
  void instrument(unit &);

  // Once GCC has described its counters: emits the rows that give the runtime their layout and the
  // unit's index.
  void emit_tables();

private:
  struct unit_analysis;
  void instrument_function(const unit_function &, unit_analysis &);

  // One for each function of `index_`.
  struct function_arrays {
    unsigned gcov_ident;
    std::map<gcov_array, std::string> names;
  };

  const options &opts_;
  unit_index index_;
  std::vector<function_arrays> arrays_;
  std::uint64_t recording_site_count_ = 0;
};

}  // namespace callheat
