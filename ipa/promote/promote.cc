// Promotes the indirect calls of one function.
#include "core/profile/symbol-names.h"
#include "core/support/demangle.h"

#include "compat/versions.h"

#include "gimple/emit/declare.h"
#include "gimple/emit/fast-path.h"
#include "gimple/inspect/signatures.h"
#include "gimple/inspect/traits.h"
#include "gimple/sites/sites.h"

#include "ipa/driver/unit-context.h"
#include "ipa/promote/version-loop.h"

namespace callheat {
namespace {

struct call_site {
  gcall *call;
  call_profile profile;
};

// Hottest first, as those get the budget first.
std::vector<call_site> collect_call_sites(const promotion_stage &context) {
  std::vector<call_site> sites;
  for (gimple *statement : list_statements(cfun))
    if (const auto kind = classify_site(statement); kind && is_indirect_call(*kind))
      if (auto profile =
              context.profiles.get_call_profile(as_a<gcall *>(statement), context.copy.version))
        sites.push_back({as_a<gcall *>(statement), std::move(*profile)});
  std::ranges::stable_sort(sites, std::greater{},
                           [](const call_site &site) { return site.profile.count; });
  return sites;
}

std::string describe_target(const target_count &target) {
  return "call to " +
         (target.function.name.empty() ? "an unknown function" : demangle(target.function.name));
}

// The clone of the target that this site should reach, or 0.
id find_target_version(const call_site &site, const target_count &target) {
  if (!site.profile.choice)
    return 0;
  const auto found = site.profile.choice->callee_versions.find(target.function.key);
  return found == site.profile.choice->callee_versions.end() ? 0 : found->second;
}

std::expected<void, refusal> check_call_site(const call_site &site, const options &opts) {
  if (opts.throwing != "any" && stmt_could_throw_p(cfun, site.call) != (opts.throwing == "only"))
    return std::unexpected(refusal::excluded_by_option);
  if (gimple_call_must_tail_p(site.call))
    return std::unexpected(refusal::must_be_tail_call);
  if (!returns_normally(site.call))
    return std::unexpected(refusal::never_returns);
  // A call that leads to a clone is promoted for that clone, however rarely it runs.
  if (site.profile.choice && !site.profile.choice->callee_versions.empty())
    return {};
  return check_site_frequency(site.profile.frequency, opts);
}

std::expected<promotion, refusal> resolve_target(const target_count &target, const call_site &site,
                                                 const promotion_stage &context) {
  if (site.profile.ambiguous.contains(target.function.name))
    return std::unexpected(refusal::ambiguous_target);
  const auto plan = context.targets.plan_target(target, find_target_version(site, target));
  if (!plan)
    return std::unexpected(plan.error());
  cgraph_node *node = plan->node;
  if (node && node->ultimate_alias_target() == context.copy.origin->node && !plan->local_clone)
    return std::unexpected(refusal::self_call);

  // The function as it is now decides, if the unit knows it.
  const symtab_node *declared = node ? node : find_symbol(plan->name);
  const signature type = node || (declared && !DECL_ARTIFICIAL(declared->decl))
                             ? compute_function_signature(declared->decl)
                             : target.function.type;
  const signature given = compute_call_signature(site.call);
  const auto match = match_call(given, gimple_call_lhs(site.call), type);
  if (!match)
    return std::unexpected(match.error());
  promotion item{&target, *plan, *match, type};
  if (item.match != signature_compatibility::reinterpreted)
    return item;

  // Only an alias that we define can keep such a call from being inlined.
  item.plan.inlinable = false;
  if (node && get_linkage(node) != linkage::shared && !node->thunk)
    return item;
  return std::unexpected(given.result.fields() == type.result.fields() ? refusal::argument_type
                                                                       : refusal::return_type);
}

struct site_plan {
  promotion_plan choice;
  std::vector<promotion> promotions;  // One for each guard.
};

site_plan plan_site(const call_site &site, bool may_version_loop, const promotion_stage &context) {
  std::vector<std::expected<promotion, refusal>> resolved;
  std::vector<promotion_target> targets;
  for (const target_count &target : site.profile.targets) {
    const auto &item = resolved.emplace_back(resolve_target(target, site, context));
    targets.push_back({.count = target.count,
                       .mispredictions = target.mispredictions,
                       .rejection_reason = item ? std::nullopt : std::optional(item.error()),
                       .size = target.function.size,
                       .is_imported = target.imported && !(item && item->plan.node),
                       .is_inlinable = item && item->plan.inlinable,
                       .reaches_clone = find_target_version(site, target) != 0});
  }
  site_plan plan{plan_promotion(
      site.profile.count, targets, may_version_loop ? find_invariant_loop(site.call) : std::nullopt,
      {uses_retpolines(current_function_decl)}, context.size_budget, context.opts)};
  for (const guard &chosen : plan.choice.guards.guards)
    if (promotion &item = plan.promotions.emplace_back(*resolved[chosen.candidate]);
        !plan.choice.versions_loop)
      choose_guard_operand(item, site.call, context.opts);
  return plan;
}

std::vector<outcome> list_outcomes(const call_site &site, const site_plan &plan) {
  std::vector<outcome> outcomes;
  for (const auto &[chosen, item] : std::views::zip(plan.choice.guards.guards, plan.promotions)) {
    const std::string subject = describe_target(*item.target);
    const bool is_clone = item.plan.local_clone || !item.plan.clone.empty();
    const bool is_opaque = item.match == signature_compatibility::reinterpreted;
    outcomes.push_back(
        {action::promote,
         subject + (is_clone ? "'s clone" : "") + (is_opaque ? ", never to be inlined," : ""),
         get_message(item.operand), chosen.count, plan.choice.candidates[chosen.candidate].size,
         item.operand});
    if (plan.choice.versions_loop)
      outcomes.push_back({action::version, "the loop around a " + subject, "", chosen.count});
  }
  for (const auto &[index, reason] : plan.choice.guards.refusals)
    if (const target_count &target = site.profile.targets[index]; target.count)
      outcomes.push_back(
          {action::promote, describe_target(target), std::unexpected(reason), target.count});
  return outcomes;
}

void apply_plan(const call_site &site, const site_plan &plan, const promotion_stage &context) {
  std::uint64_t remaining = site.profile.count;
  bool loads_pointer = false;
  std::vector<std::pair<gcall *, const promotion *>> loop_copies;
  for (const auto &[chosen, item] : std::views::zip(plan.choice.guards.guards, plan.promotions)) {
    const profile_probability taken = compute_probability(chosen.count, remaining);
    remaining -= chosen.count;
    context.symbols.add_symbol(declare_guarded_function(item, site.call));
    if (item.operand == guard_operand::vtable)
      context.symbols.add_symbol(
          address_point::declare_point(item.target->vtables.front().point).get_variable());
    if (gcall *copy =
            plan.choice.versions_loop
                ? version_loop(site.call, declare_guarded_function(item, site.call), taken)
                : nullptr)
      loop_copies.emplace_back(copy, &item);
    else
      apply_promotion(site.call, item, taken, loads_pointer, context.startup);
  }
  for (const auto &[copy, item] : loop_copies) {
    remove_annotation(copy);
    apply_promotion(copy, *item, profile_probability::always(), loads_pointer, context.startup);
  }
  add_trait(current_function_decl, trait::promoted);
}

}  // namespace

proposals propose_promotions(const promotion_stage &context) {
  if (!context.opts.promotes_calls())
    co_return;
  const std::vector<call_site> sites = collect_call_sites(context);
  std::map<const class loop *, unsigned> site_counts;
  for (const call_site &site : sites)
    site_counts[gimple_bb(site.call)->loop_father]++;

  unsigned versioned_loop_count = 0;
  for (const call_site &site : sites) {
    proposal change{
        .site = proposal_site::create_at(site.call, site.profile.count, site.profile.trained_site),
        .subject = "the indirect call"};
    if (const auto eligibility = check_call_site(site, context.opts); !eligibility) {
      co_yield make_refusal(change.site, action::promote, change.subject, eligibility.error(),
                            site.profile.count);
    } else {
      // Each copy of a loop would need the guards of its other calls too.
      const site_plan plan = plan_site(site,
                                       site_counts[gimple_bb(site.call)->loop_father] == 1 &&
                                           versioned_loop_count < max_versioned_loops_per_function,
                                       context);
      versioned_loop_count += plan.choice.versions_loop;
      change.outcomes = list_outcomes(site, plan);
      if (!plan.promotions.empty())
        change.apply = [&] { apply_plan(site, plan, context); };
      co_yield std::move(change);
    }
    if (context.opts.limit > 0)
      context.profiles.remove_decided_targets(
          site.call, {std::from_range,
                      site.profile.targets | std::views::transform([](const target_count &target) {
                        return target.function.name;
                      })});
  }
}

}  // namespace callheat
