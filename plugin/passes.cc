#include "plugin/passes.h"

namespace callheat {
namespace {

pass_data describe_pass(opt_pass_type type, const char *name) {
  return {type, name, type == GIMPLE_PASS ? OPTGROUP_OTHER : OPTGROUP_IPA, TV_PLUGIN_RUN, 0, 0, 0,
          0,    0};
}

class unit_pass : public simple_ipa_opt_pass {
public:
  unit_pass(const char *name, compilation &state, void (compilation::*step)())
      : simple_ipa_opt_pass(describe_pass(SIMPLE_IPA_PASS, name), g), state_(state), step_(step) {}

  bool gate(function *) override { return !in_lto_p && !seen_error(); }
  unsigned execute(function *) override {
    state_.run_step(step_);
    return 0;
  }

private:
  compilation &state_;
  void (compilation::*step_)();
};

class function_pass : public gimple_opt_pass {
public:
  function_pass(const char *name, compilation &state, bool (compilation::*step)())
      : gimple_opt_pass(describe_pass(GIMPLE_PASS, name), g), state_(state), step_(step) {}

  unsigned execute(function *) override { return state_.run_step(step_) ? TODO_cleanup_cfg : 0; }
  // GCC asks for a second one if the reference pass has several instances.
  opt_pass *clone() override { return new function_pass(name, state_, step_); }

private:
  compilation &state_;
  bool (compilation::*step_)();
};

class program_pass : public ipa_opt_pass_d {
public:
  struct steps {
    void (compilation::*summarize)() = nullptr;  // In each unit, before LTO streams it.
    void (compilation::*execute)() = nullptr;
    void (compilation::*transform)(cgraph_node *) = nullptr;  // Before a function is compiled.
  };

  program_pass(const char *name, compilation &state, steps given)
      : ipa_opt_pass_d(describe_pass(IPA_PASS, name), g, given.summarize ? run_summarize : nullptr,
                       nullptr, nullptr, nullptr, nullptr, nullptr, 0,
                       given.transform ? run_transform : nullptr, nullptr),
        state_(state), steps_(given) {}

  unsigned execute(function *) override {
    if (steps_.execute)
      state_.run_step(steps_.execute);
    return 0;
  }

private:
  // GCC's hooks are plain functions.
  static program_pass &get_current() { return *static_cast<program_pass *>(current_pass); }
  static void run_summarize() { get_current().state_.run_step(get_current().steps_.summarize); }
  static unsigned run_transform(cgraph_node *node) {
    get_current().state_.run_step(get_current().steps_.transform, node);
    return 0;
  }

  compilation &state_;
  steps steps_;
};

// GCC splits functions as part of its profile pass. That would move sites into new functions before
// we have cloned or promoted them, so the splitting is made part of our pass instead.
void adopt_function_splitting(opt_pass *ours) {
  for (opt_pass *pass = g->get_passes()->all_small_ipa_passes; pass; pass = pass->next)
    if (pass->next == ours && !flag_auto_profile)
      ours->sub = std::exchange(pass->sub, nullptr);
}

void register_policy(const char *plugin_name, function_policy &policy) {
  register_callback(
      plugin_name, PLUGIN_ALL_PASSES_START,
      [](void *, void *self) { static_cast<function_policy *>(self)->begin_function(); }, &policy);
  register_callback(
      plugin_name, PLUGIN_PASS_EXECUTION,
      [](void *pass, void *self) {
        static_cast<function_policy *>(self)->prepare_pass(*static_cast<opt_pass *>(pass));
      },
      &policy);
  register_callback(
      plugin_name, PLUGIN_ALL_PASSES_END,
      [](void *, void *self) { static_cast<function_policy *>(self)->end_function(); }, &policy);
}

}  // namespace

void register_passes(const char *plugin_name, compilation &state) {
  const auto insert_pass = [&](opt_pass *pass, pass_positioning_ops position,
                               const char *reference) {
    register_pass_info placement{pass, reference, 1, position};
    register_callback(plugin_name, PLUGIN_PASS_MANAGER_SETUP, nullptr, &placement);
    return pass;
  };
  const auto insert_program_pass = [&](const char *name, program_pass::steps steps,
                                       pass_positioning_ops position, const char *reference) {
    insert_pass(new program_pass(name, state, steps), position, reference);
  };
  const auto insert_function_pass = [&](const char *name, bool (compilation::*step)(),
                                        const char *next_pass) {
    insert_pass(new function_pass(name, state, step), PASS_POS_INSERT_BEFORE, next_pass);
  };
  constexpr auto before = PASS_POS_INSERT_BEFORE;
  constexpr auto after = PASS_POS_INSERT_AFTER;

  insert_pass(new unit_pass("callheat_match", state, &compilation::match_profile), before,
              "profile");
  adopt_function_splitting(insert_pass(
      new unit_pass("callheat_promote", state, &compilation::transform_unit), after, "profile"));
  insert_program_pass("callheat_tables", {.summarize = &compilation::emit_tables}, before,
                      "whole-program");
  insert_program_pass("callheat_targets", {.execute = &compilation::remove_dead_targets}, after,
                      "whole-program");
  insert_program_pass("callheat_bind", {.execute = &compilation::bind_calls}, before, "cp");
  insert_program_pass(
      "callheat_noexcept",
      {.execute = &compilation::limit_inlining, .transform = &compilation::prepare_inlining},
      before, "inline");
  insert_program_pass("callheat_inline", {.execute = &compilation::inline_calls}, after, "inline");

  const auto refresh_counts = &compilation::run_function_stage<count_refresh>;
  insert_function_pass("callheat_unseen", refresh_counts, "adjust_alignment");
  insert_function_pass("callheat_select", &compilation::run_function_stage<before_jump_threading>,
                       "threadfull");
  insert_function_pass("callheat_counts", refresh_counts, "ifcvt");
  insert_function_pass("callheat_peel", &compilation::run_function_stage<before_switch_lowering>,
                       "switchlower");
  insert_function_pass("callheat_hint", &compilation::run_function_stage<before_tail_calls>,
                       "tailc");
  insert_function_pass("callheat_access", &compilation::instrument_heap_accesses, "optimized");
  insert_function_pass("callheat_final_counts", refresh_counts, "optimized");
  register_callback(
      plugin_name, PLUGIN_START_PARSE_FUNCTION,
      [](void *decl, void *self) {
        static_cast<compilation *>(self)->inspect_declaration(static_cast<tree>(decl));
      },
      &state);
  insert_function_pass("callheat_audit", &compilation::audit_counts, "optimized");
  register_callback(
      plugin_name, PLUGIN_FINISH_UNIT,
      [](void *, void *self) { static_cast<compilation *>(self)->finish_unit(); }, &state);
  register_policy(plugin_name, state.get_function_policy());
}

}  // namespace callheat
