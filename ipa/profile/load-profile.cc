#include "core/support/probe-paths.h"

#include "ipa/profile/load-profile.h"

#include "gimple/gcov/gcov-input.h"
#include "gimple/gcov/gcov-tail-calls.h"
#include "gimple/inspect/walk.h"
#include "ipa/profile/stale-functions.h"

namespace callheat {
namespace {

enum class match_kind : std::uint8_t { unchanged, changed, unknown };

struct function_match {
  match_kind kind = match_kind::unknown;
  id trained_key = 0;
  const function_profile *profile = nullptr;  // That of `trained_key`, if it applies.
};

function_match match_function(const function_info &function, const trained_sites &sites) {
  const id key = function.self.key;
  const std::optional<name_profile> name =
      sites.get_prepared_profile()->name(function.names.front());
  if (!name)
    return {};
  // A changed function is still the target that other sites called.
  if (!std::ranges::contains(name->functions, key))
    return {match_kind::changed, name->hottest,
            name->hottest ? sites.find_function(name->hottest) : nullptr};
  const function_profile *profile = sites.find_function(key);
  // The linker kept another unit's copy in training, which does not make this one cold.
  const bool was_other_copy_linked =
      profile && !profile->weight && name->hottest && function.self.link != linkage::local;
  return {match_kind::unchanged, key, was_other_copy_linked ? nullptr : profile};
}

// A caller that differs from the trained one may have had the callee inlined in training, as
// happens without -fPIC. Then the callee's zero counts are no evidence, and nor are its callees'.
void drop_unproven_zero_counts(const unit &all, std::vector<function_match> &matches) {
  std::unordered_map<const cgraph_node *, function_match *> never_run;
  std::vector<cgraph_node *> pending;
  for (const auto &[function, match] : std::views::zip(all.functions, matches))
    if (match.kind == match_kind::unknown || (match.kind == match_kind::changed && match.profile))
      pending.push_back(function.node);
    else if (match.profile && !match.profile->weight)
      never_run.emplace(function.node, &match);
  while (!pending.empty()) {
    const cgraph_node *caller = pending.back();
    pending.pop_back();
    for (const cgraph_edge *call = caller->callees; call; call = call->next_callee)
      if (auto callee = never_run.extract(call->callee->ultimate_alias_target())) {
        callee.mapped()->profile = nullptr;
        pending.push_back(call->callee->ultimate_alias_target());
      }
  }
}

void log_match(decision_log &log, const unit_function &function, match_kind kind) {
  log.size += function.info.self.size;
  switch (kind) {
  case match_kind::unchanged:
    log.functions_matched++;
    log.matched_functions.push_back(function.info.self.key);
    break;
  case match_kind::changed:
    log.functions_changed++;
    break;
  case match_kind::unknown:
    log.functions_unknown++;
    break;
  }
}

// Notes and not warnings, so that a build with -Werror goes on. Build systems' probes are never
// trained, and some take any message for a failure.
void report_staleness(const prepared_profile &profile, unsigned total_count,
                      unsigned unchanged_count, unsigned adapted_count) {
  if (profile.is_damaged())
    inform(UNKNOWN_LOCATION,
           "callheat: the prepared profile is damaged; run %<callheat flags use%> again");
  else if (unchanged_count == total_count || is_probe_path(main_input_filename) ||
           profile.is_empty())
    return;
  else if (unchanged_count + adapted_count == 0)
    inform(UNKNOWN_LOCATION,
           "callheat: warning: the profile matches none of the %u functions of %s, which is "
           "compiled without it",
           total_count, main_input_filename);
  else
    inform(UNKNOWN_LOCATION,
           "callheat: the profile still applies to %u of the %u functions of %s (%u%%), and in "
           "part to %u more; the others differ from the trained code",
           unchanged_count, total_count, main_input_filename, unchanged_count * 100 / total_count,
           adapted_count);
}

// GCC lets any call return more often than it was made. Races and setjmp do that a little; a
// corrupt profile does it without bound, and GCC's rescaling then multiplies the excess.
bool clamp_to_inflow(cgraph_node *node) {
  constexpr std::uint64_t max_excess = 16;
  constexpr unsigned probability_bits = 27;  // An edge's count is only this exact.
  const function_scope scope(node);
  bool changed = false;
  for (const basic_block block : list_blocks_in_order()) {
    std::uint64_t inflow = 1;
    for (const edge entry : block->preds)
      inflow = add_saturating(inflow, get_count(entry->count()) +
                                          (get_count(entry->src) >> probability_bits));
    // gcov does not count the edges of computed gotos and longjmp.
    if (get_count(block) / max_excess > inflow && !bb_has_abnormal_pred(block)) {
      block->count = profile_count::from_gcov_type(static_cast<gcov_type>(inflow));
      changed = true;
    }
  }
  return changed;
}

}  // namespace

void load_unit_profile(unit &all, const trained_sites &sites, decision_log &log) {
  if (!reads_gcov_counts())
    return inform(UNKNOWN_LOCATION, "callheat: the profile is not used: this unit is itself "
                                    "instrumented, has samples, or %<-fprofile-use%> is off");
  std::vector<function_match> matches;
  for (const unit_function &function : all.functions)
    matches.push_back(is_exempt(function.node) ? function_match{match_kind::unchanged}
                                               : match_function(function.info, sites));
  drop_unproven_zero_counts(all, matches);

  std::vector<std::pair<cgraph_node *, const function_profile *>> unchanged;
  std::uint64_t changed_peak = 0;
  for (const auto &[function, match] : std::views::zip(all.functions, matches)) {
    if (is_exempt(function.node))
      continue;
    log_match(log, function, match.kind);
    function.trained_key = match.trained_key;
    function.has_profile = match.profile && match.kind == match_kind::unchanged;
    if (function.has_profile)
      unchanged.emplace_back(function.node, match.profile);
    else if (match.profile)
      changed_peak = std::max(changed_peak, match.profile->peak /
                                                std::max<std::uint64_t>(match.profile->divisor, 1));
  }
  if (!unchanged.empty() || changed_peak)
    supply_gcov_counts(unchanged, changed_peak);
  all.reports_staleness = warn_missing_profile || log.functions_matched || log.functions_changed;
}

void bound_counts(const unit &all, const trained_sites &sites, const decision_log &log) {
  unsigned adapted_count = 0;
  for (const unit_function &function : all.functions) {
    if (!has_body(function.node))
      continue;
    const function_scope scope(function.node);
    unmark_forced_tail_calls();
    const bool is_changed = function.trained_key && function.trained_key != function.info.self.key;
    const function_profile *profile =
        function.has_profile || is_changed ? sites.find_function(function.trained_key) : nullptr;
    // GCC also rejects the counters of an unchanged body if, for one, it splits other edges.
    if (!profile || (profile->weight && profile_status_for_fn(cfun) != PROFILE_READ &&
                     !apply_stale_profile(function.node, function.trained_key, *profile)))
      continue;
    adapted_count += is_changed;
    if (clamp_to_inflow(function.node) || profile->divisor > 1)
      scale_counts(function.node, 1, std::clamp<std::uint64_t>(profile->divisor, 1, INT64_MAX));
  }
  if (all.reports_staleness || sites.get_prepared_profile()->is_damaged())
    report_staleness(*sites.get_prepared_profile(),
                     log.functions_matched + log.functions_changed + log.functions_unknown,
                     log.functions_matched, adapted_count);
}

}  // namespace callheat
