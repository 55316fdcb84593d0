// The settings of GCC's own that differ while it compiles one function of an optimized build.
#pragma once

#include "gimple/driver/driver.h"

namespace callheat {

class function_policy {
public:
  function_policy(const options &opts, const transform_driver &driver)
      : opts_(opts), driver_(driver) {}

  // Before the bodies that the IPA passes chose are inlined.
  void prepare_inlining(cgraph_node *);
  void begin_function();
  void prepare_pass(const opt_pass &);
  void end_function();

private:
  void inhibit_warnings_if_changed(tree decl);
  void disable_flag(int &flag);
  void use_flags_without_profile();

  const options &opts_;
  const transform_driver &driver_;
  bool is_in_function_ = false;
  bool has_inhibited_warnings_ = false;
  std::optional<gcov_type> hot_threshold_;  // GCC's own, while it is overridden.
  std::vector<int *> disabled_flags_;
  std::optional<vect_cost_model> vector_cost_model_;
};

}  // namespace callheat
