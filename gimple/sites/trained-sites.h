// Finds the profile of a statement that carries an annotation, also after inlining and under LTO.
#pragma once

#include "core/plan/guard-plan.h"
#include "core/profile/prepared-profile.h"

#include "gimple/sites/annotations.h"

namespace callheat {

// By the counts of the current function.
bool is_hot(gimple *, const options &);

bool is_hot_call(const cgraph_edge *, const options &);

class trained_sites {
public:
  // Without a prepared profile, no site has one.
  explicit trained_sites(const prepared_profile *profile) : profile_(profile) {}

  const prepared_profile *get_prepared_profile() const { return profile_; }
  const function_profile *find_function(id) const;
  const site_profile *find_site(const site_annotation &) const;
  // Of a statement of the current function; null if it has no annotation or never ran.
  const site_profile *find_site(gimple *) const;

  // How hot the statement of the current function is: by its site's profile if it has one, and
  // else by GCC's counts and hot threshold.
  site_frequency get_frequency(gimple *, const site_profile *, const options &) const;

private:
  const prepared_profile *profile_;
  mutable std::map<id, std::optional<function_profile>> functions_;
};

}  // namespace callheat
