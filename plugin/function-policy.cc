#include "plugin/function-policy.h"

#include "gimple/counts/cold-blocks.h"
#include "gimple/inspect/traits.h"
#include "gimple/inspect/walk.h"

namespace callheat {
namespace {

// Any block that ran more than once, and any that gimple/counts/unseen-code.cc gave a count.
constexpr gcov_type min_speed_count = 2;

// Our passes, those that classify the function, and those that -fprofile-use adds because it can
// confine their code growth to what is really hot.
bool needs_true_threshold(std::string_view pass) {
  constexpr std::string_view names[] = {
      "cunroll", "ldist",     "linterchange", "loop2_unroll",
      "lsplit",  "lversion",  "pcom",         "rebuild_frequencies",
      "tracer",  "unrolljam", "unswitch"};
  return (pass.starts_with("callheat") && pass != "callheat_audit") ||
         std::ranges::contains(names, pass);
}

}  // namespace

// The warnings of the late passes depend on what was inlined and on what a guard lets GCC infer, so
// in changed code they could be ones that stock GCC does not give.
void function_policy::inhibit_warnings_if_changed(tree decl) {
  if (!global_dc->m_inhibit_warnings && has_trait(decl, trait::changed))
    global_dc->m_inhibit_warnings = has_inhibited_warnings_ = true;
}

void function_policy::prepare_inlining(cgraph_node *node) {
  if (has_inlined_function(node, [](tree decl) { return has_trait(decl, trait::changed); }))
    add_trait(node->decl, trait::changed);
  if (!is_in_function_)
    inhibit_warnings_if_changed(node->decl);
}

void function_policy::disable_flag(int &flag) {
  if (std::exchange(flag, 0))
    disabled_flags_.push_back(&flag);
}

// A function without hot code gets the optimizations of plain -O2.
void function_policy::use_flags_without_profile() {
  for (int *flag :
       {&flag_cunroll_grow_size, &flag_gcse_after_reload, &flag_loop_interchange, &flag_peel_loops,
        &flag_predictive_commoning, &flag_split_loops, &flag_tracer, &flag_tree_loop_distribution,
        &flag_unroll_jam, &flag_unswitch_loops, &flag_version_loops_for_strides})
    disable_flag(*flag);
  if (!global_options_set.x_flag_vect_cost_model)
    vector_cost_model_ = std::exchange(flag_vect_cost_model, VECT_COST_MODEL_VERY_CHEAP);
}

void function_policy::begin_function() {
  is_in_function_ = true;
  // A table may hold differences of its labels, which cannot be assembled across two sections.
  if (cfun->has_forced_label_in_static && profile_info && driver_.is_active())
    disable_flag(flag_reorder_blocks_and_partition);
  const profile_count max_count = cfun->cfg->count_max;
  if (!opts_.optimize_unseen || !driver_.is_active() || !is_instrumented_count(max_count) ||
      !driver_.check_function(current_function_decl) ||
      has_trait(current_function_decl, trait::stock_version))
    return;
  hot_threshold_ = get_hot_bb_threshold();
  if (optimize < 3 && !maybe_hot_count_p(cfun, max_count.ipa()))
    use_flags_without_profile();
}

void function_policy::prepare_pass(const opt_pass &pass) {
  if (is_in_function_ && current_function_decl)
    inhibit_warnings_if_changed(current_function_decl);
  if (hot_threshold_)
    set_hot_bb_threshold(pass.name && needs_true_threshold(pass.name) ? *hot_threshold_
                                                                      : min_speed_count);
}

void function_policy::end_function() {
  is_in_function_ = false;
  if (std::exchange(has_inhibited_warnings_, false))
    global_dc->m_inhibit_warnings = false;
  if (const auto threshold = std::exchange(hot_threshold_, std::nullopt))
    set_hot_bb_threshold(*threshold);
  for (int *flag : std::exchange(disabled_flags_, {}))
    *flag = 1;
  if (const auto model = std::exchange(vector_cost_model_, std::nullopt))
    flag_vect_cost_model = *model;
}

}  // namespace callheat
