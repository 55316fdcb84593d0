// The targets of an indirect call, in one form from each of the three kinds of profile.
#pragma once

#include "core/samples/sample-index.h"

#include "gimple/sites/trained-sites.h"

#include "ipa/profile/unit.h"

namespace callheat {

struct call_profile {
  std::uint64_t count = 0;            // The executions of this copy of the call.
  std::vector<target_count> targets;  // Their counts are parts of `count`.
  std::set<std::string> ambiguous;    // Targets whose names do not tell which function ran.
  site_frequency frequency;
  std::uint64_t trained_site = 0;
  const site_choice *choice = nullptr;  // What this version of the function does here.
};

class call_profiles {
public:
  // Reads the prepared profile if there is one, else the samples, else gcov's histograms.
  call_profiles(const trained_sites &, const sample_index *, const options &);

  // For a call in the current function; nothing if it never ran.
  std::optional<call_profile> get_call_profile(gcall *, const function_version *) const;

  // Leaves in gcov's histogram only what the fallback still gets, so that GCC can go on to guard a
  // target that it alone can name under LTO.
  void remove_decided_targets(gcall *, const std::set<std::string> &decided) const;

private:
  std::optional<call_profile> read_training(gcall *, const function_version *) const;
  std::optional<call_profile> read_histogram(gcall *) const;
  std::optional<call_profile> read_samples(gcall *) const;

  const trained_sites &sites_;
  const options &opts_;
  const sample_index *samples_;
  std::uint64_t sample_cutoff_ = 0;
  std::map<gcov_type, cgraph_node *> by_gcov_id_;  // Null where two functions share an id.
};

}  // namespace callheat
