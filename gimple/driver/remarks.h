// Reports each decision: as a remark for -fopt-info and the dumps, and in the log that the summary
// and the report read.
#pragma once

#include "core/options.h"

#include "gimple/driver/proposal.h"

namespace callheat {

class remarks {
public:
  explicit remarks(const options &opts) : opts_(opts) {}

  void record_outcome(const proposal_site &, const outcome &);
  // At the end of the process: prints the summary and writes the log, as the options specify.
  void write_results() const;

  decision_log log;

private:
  const options &opts_;
};

}  // namespace callheat
