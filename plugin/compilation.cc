#include "plugin/compilation.h"

#include "core/plan/inline-plan.h"

#include "gimple/counts/count-audit.h"
#include "gimple/emit/declare.h"
#include "gimple/inspect/traits.h"
#include "gimple/sites/sites.h"
#include "gimple/train/instrument-heap.h"
#include "ipa/inline/inline-queue.h"
#include "ipa/profile/load-profile.h"
#include "ipa/workarounds/speculation.h"

namespace callheat {
namespace {

std::optional<prepared_profile> open_profile(const options &opts) {
  if (opts.profile.empty())
    return std::nullopt;
  result<prepared_profile> profile = prepared_profile::open(opts.profile);
  if (profile)
    return std::move(*profile);
  inform(UNKNOWN_LOCATION, "callheat: %s; compiling without a profile",
         profile.error().message.c_str());
  return std::nullopt;
}

std::optional<sample_index> open_samples(const options &opts) {
  if (!flag_auto_profile)
    return std::nullopt;
  const std::string path = !opts.samples.empty() ? opts.samples
                           : auto_profile_file   ? auto_profile_file
                                                 : "fbdata.afdo";
  const result<sample_profile> samples = read_samples(path);
  if (samples)
    return sample_index(*samples);
  inform(UNKNOWN_LOCATION, "callheat: %s; promoting no calls", samples.error().message.c_str());
  return std::nullopt;
}

std::vector<function_copy> list_originals(const unit &functions, const trained_sites &sites) {
  std::vector<function_copy> copies;
  for (const unit_function &function : functions.functions)
    if (has_body(function.node)) {
      const function_profile *profile =
          function.has_profile ? sites.find_function(function.info.self.key) : nullptr;
      copies.push_back(
          {function.node, &function,
           profile && !profile->versions.empty() ? &profile->versions.front() : nullptr});
    }
  return copies;
}

// GCC would take an annotation on an indirect call for its own histogram. Later stages look up only
// hints, and sites that have recorded values.
void remove_unused_annotations(const trained_sites &sites) {
  for (const auto &[statement, annotation] : list_annotated_sites())
    if (const site_profile *site = sites.find_site(annotation);
        annotation.hint == temperature::neither &&
        (!site || !site->targets.empty() ||
         (is_gimple_call(statement) && !gimple_call_fndecl(statement))))
      remove_annotation(statement);
}

}  // namespace

compilation::compilation(options given)
    : opts_(std::move(given)), prepared_(open_profile(opts_)),
      sites_(prepared_ ? &*prepared_ : nullptr), remarks_(opts_), driver_(opts_, remarks_),
      policy_(opts_, driver_), trainer_(opts_), costs_(opts_.timing) {}

void compilation::write_results() const {
  remarks_.write_results();
  costs_.report_costs();
}

// The copies need the same counters in both builds, and a module would export the front end's
// marks.
bool compilation::copies_string_members() const {
  return opts_.string_templates && driver_.is_active() && optimize >= 2 && !optimize_size &&
         !flag_no_inline && !flag_sanitize && !flag_modules &&
         (is_training() ? profile_arc_flag
                        : flag_branch_probabilities && prepared_ && !prepared_->is_empty());
}

void compilation::inspect_declaration(tree decl) {
  if (copies_string_members())
    string_members_.inspect_declaration(decl);
}

void compilation::match_profile() {
  if (copies_string_members())
    run_stage(driver_, before_profile{get_context()});
  mark_return_address_readers();
  if (!is_training() && opts_.profile.empty())
    return;
  exempt_resolvers();
  if (is_training() || prepared_)
    unit_ = unit::collect(true);
  if (prepared_)
    load_unit_profile(unit_, sites_, remarks_.log);
  // GCC would otherwise report the functions that our own file leaves out.
  if (!opts_.profile.empty())
    warn_missing_profile = warn_coverage_mismatch = 0;
}

void compilation::optimize_unit(const sample_index *samples) {
  target_table targets(unit_, sites_.get_prepared_profile(), samples);
  const call_profiles profiles(sites_, samples, opts_);
  std::vector<function_copy> copies = list_originals(unit_, sites_);
  for (const function_copy &copy : copies) {
    const function_scope scope(copy.node);
    run_function_stage<counts_loaded>();
  }
  run_stage(driver_, before_promotion{get_context(), targets, copies});
  startup_checks startup;
  for (const function_copy &copy : copies) {
    const function_scope scope(copy.node);
    guard_symbols symbols;
    if (run_stage(driver_,
                  promotion_stage{get_context(), copy, targets, profiles, startup, symbols})) {
      symbols.record_new_symbols(copy.node);
      cgraph_edge::rebuild_edges();
    }
    remove_unused_annotations(sites_);
  }
  run_stage(driver_, after_promotion{get_context(), copies});
  if (driver_.is_active())
    mark_inlining_hazards();
  startup.emit_constructor();
}

void compilation::transform_unit() {
  if (is_training()) {
    trainer_.instrument(unit_);
  } else if (prepared_) {
    bound_counts(unit_, sites_, remarks_.log);
    optimize_unit(nullptr);
  } else if (profile_info && !opts_.disable) {
    const std::optional<sample_index> samples = open_samples(opts_);
    unit_ = unit::collect(false);
    for (const unit_function &function : unit_.functions)
      remarks_.log.size += function.info.self.size;
    optimize_unit(samples ? &*samples : nullptr);
  }
  unit_ = {};
}

void compilation::emit_tables() {
  if (is_training() && !in_lto_p)
    trainer_.emit_tables();
}

void compilation::remove_dead_targets() {
  if (!is_training() && in_lto_p)
    run_stage(driver_, after_symbol_resolution{get_context()});
}

void compilation::bind_calls() {
  if (!is_training() && profile_info)
    run_stage(driver_, before_constant_propagation{get_context()});
}

void compilation::limit_inlining() {
  if (!is_training())
    run_stage(driver_, before_inlining{get_context()});
}

void compilation::inline_calls() {
  driver_.set_size_budget(compute_inline_budget(estimate_program_size(), opts_));
  if (!is_training() && run_stage(driver_, after_inlining{get_context()}))
    symtab->remove_unreachable_nodes(nullptr);
}

void compilation::prepare_inlining(cgraph_node *node) {
  policy_.prepare_inlining(node);
  if (!is_training())
    remove_gcc_speculation(node, opts_.profile.empty() && opts_.samples.empty());
}

bool compilation::audit_counts() {
  if (!opts_.audit_counts || is_training())
    return false;
  instrument_for_audit();
  repair_function();
  return true;
}

void compilation::finish_unit() const {
  if (opts_.audit_counts && !is_training())
    emit_audit_writer();
}

bool compilation::instrument_heap_accesses() {
  if (!is_training() || !opts_.heap ||
      has_attribute(current_function_decl, "no_profile_instrument_function") ||
      !instrument_accesses())
    return false;
  repair_function();
  return true;
}

}  // namespace callheat
