#include "core/plan/guard-plan.h"
#include "core/support/demangle.h"

#include "gimple/driver/driver.h"

#include "gimple/driver/count-check.h"
#include "gimple/emit/declare.h"
#include "gimple/inspect/traits.h"
#include "gimple/inspect/walk.h"

namespace callheat {
namespace {

std::uint64_t sum_charged_size(const proposal &change, transform_kind kind) {
  std::uint64_t size = 0;
  if (kind == transform_kind::guard || kind == transform_kind::inlining)
    for (const outcome &part : change.outcomes)
      size += part.size;
  return size;
}

}  // namespace

std::expected<void, refusal> transform_driver::check_function(tree decl) const {
  if (!opt_for_fn(decl, optimize) || opt_for_fn(decl, optimize_size) ||
      opt_for_fn(decl, optimize_debug) || has_attribute(decl, "naked"))
    return std::unexpected(refusal::not_optimized);
  if (opts_.functions.empty())
    return {};
  // A clone or part has the name of its origin, with a suffix.
  const std::string name = get_assembler_name(decl);
  const std::string origin = name.substr(0, name.find('.'));
  const std::string source_name = demangle(origin);
  if (opts_.selects_function(source_name.substr(0, source_name.find('(')), origin))
    return {};
  return std::unexpected(refusal::excluded_by_option);
}

// Guards are added both before and after inlining, so the function records what they have added.
void transform_driver::begin_stage() {
  has_changed_code_ = false;
  if (!cfun)
    return;
  const std::uint64_t size = estimate_size(cfun);
  const std::uint64_t added = get_trait_value(current_function_decl, trait::guard_size);
  const std::uint64_t budget = compute_guard_budget(size - std::min(size, added), opts_);
  initial_size_budget_ = size_budget_ = budget - std::min(budget, added);
}

bool transform_driver::end_stage() {
  if (!cfun || !has_changed_code_)
    return has_changed_code_;
  const tree decl = current_function_decl;
  if (const std::uint64_t added = initial_size_budget_ - size_budget_)
    set_trait_value(decl, trait::guard_size, get_trait_value(decl, trait::guard_size) + added);
  repair_function();
  if (opts_.dump_changed)
    dump_function_to_file(decl, stderr, TDF_NONE);
  return true;
}

std::expected<void, refusal> transform_driver::check_proposal(const proposal &change,
                                                              transform_kind kind) {
  if (change.site.function)
    if (const auto eligibility = check_function(change.site.function); !eligibility)
      return eligibility;
  if (kind == transform_kind::adjustment && opts_.limit == 0)
    return std::unexpected(refusal::bisection);
  if (kind == transform_kind::adjustment || !change.apply)
    return {};
  if (sum_charged_size(change, kind) > size_budget_)
    return std::unexpected(refusal::over_budget);
  if (const std::uint64_t number = site_number_++;
      number < opts_.skip || number - opts_.skip >= opts_.limit)
    return std::unexpected(refusal::bisection);
  return {};
}

void transform_driver::record_refusal(const proposal &change, refusal reason) {
  if (change.outcomes.empty() || change.outcomes.front().what == action::inline_rare)
    return;
  const outcome &first = change.outcomes.front();
  output_.record_outcome(change.site,
                         {first.what, change.subject.empty() ? first.subject : change.subject,
                          std::unexpected(reason), std::max(change.site.count, first.count)});
}

void transform_driver::run_transform(const char *name, transform_kind kind, proposals transform) {
  if (opts_.disable)
    return;
  std::optional<count_check> counts;
  for (const proposal &change : transform) {
    const bool changes_code = kind != transform_kind::adjustment;
    if (change.site.function && has_trait(change.site.function, trait::stock_version))
      continue;
    if (const auto permission = check_proposal(change, kind); !permission) {
      record_refusal(change, permission.error());
      continue;
    }
    if (change.apply) {
      if (flag_checking && cfun && !counts)
        counts.emplace();
      if (changes_code)
        add_trait(change.site.function, trait::changed);
      has_changed_code_ = has_changed_code_ || changes_code;
      size_budget_ -= sum_charged_size(change, kind);
      change.apply();
    }
    for (const outcome &part : change.outcomes)
      output_.record_outcome(change.site, part);
  }
  if (counts)
    counts->verify_counts(name);
}

}  // namespace callheat
