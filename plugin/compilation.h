// One run of the compiler with the plugin loaded: its options, its profile, and what each of our
// passes does in a training build and in an optimized one.
#pragma once

#include "core/samples/sample-index.h"

#include "ipa/train/train.h"

#include "plugin/cost-meter.h"
#include "plugin/function-policy.h"
#include "plugin/stages.h"
#include "plugin/string-members.h"

namespace callheat {

class compilation {
public:
  explicit compilation(options);

  // The steps of the passes in plugin/passes.cc. Those that return a value work on the current
  // function, and return whether it changed.
  void inspect_declaration(tree decl);
  void match_profile();
  void transform_unit();
  void emit_tables();
  void remove_dead_targets();
  void bind_calls();
  void limit_inlining();
  void inline_calls();
  void prepare_inlining(cgraph_node *);
  bool instrument_heap_accesses();
  bool audit_counts();
  void finish_unit() const;
  template <class Stage>
  bool run_function_stage() {
    return !is_training() && run_stage(driver_, Stage{get_context()});
  }

  template <class Step, class... Arguments>
  auto run_step(Step step, Arguments... arguments) {
    const cost_meter::scope measured(costs_);
    return (this->*step)(arguments...);
  }
  function_policy &get_function_policy() { return policy_; }
  void write_results() const;

private:
  bool is_training() const { return !opts_.train.empty(); }
  bool copies_string_members() const;
  transform_context get_context() const { return {opts_, sites_, driver_.get_size_budget()}; }
  void optimize_unit(const sample_index *);

  const options opts_;
  const std::optional<prepared_profile> prepared_;
  trained_sites sites_;
  remarks remarks_;
  transform_driver driver_;
  function_policy policy_;
  string_member_marker string_members_;
  trainer trainer_;
  unit unit_;
  cost_meter costs_;
};

}  // namespace callheat
