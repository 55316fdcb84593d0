#include "core/profile/symbol-names.h"

#include "ipa/driver/unit-context.h"

#include "gimple/emit/declare.h"
#include "gimple/inspect/trust.h"
#include "gimple/inspect/walk.h"
#include "ipa/promote/address-points.h"

namespace callheat {
namespace {

bool has_alias_in_unit(linkage link) { return link == linkage::local || link == linkage::global; }

}  // namespace

target_table::target_table(const unit &all, const prepared_profile *profile,
                           const sample_index *samples)
    : unit_(all), profile_(profile), samples_(samples) {
  for (const unit_function &function : all.functions)
    if (function.trained_key)
      by_key_.emplace(function.trained_key, function.node);
}

cgraph_node *target_table::find_definition(const symbol &target) const {
  const auto known = by_key_.find(target.key);
  cgraph_node *node = known != by_key_.end() ? known->second : nullptr;
  // A profile without keys names local functions too.
  if (!node && (target.link != linkage::local || !target.key))
    if (auto *named = safe_dyn_cast<cgraph_node *>(find_symbol(target.name));
        named && (TREE_PUBLIC(named->decl) || !target.key))
      node = named;
  return node && get_linkage(node) != linkage::foreign && !node->ifunc_resolver ? node : nullptr;
}

std::expected<target_plan, refusal> target_table::plan_target(const target_count &target,
                                                              id version) const {
  const symbol &function = target.function;
  target_plan plan;
  if (!is_symbol_name(function.name))
    return std::unexpected(refusal::target_unavailable);
  // A function of the same name in this unit need not be the one in the other module.
  plan.node =
      target.imported && function.link != linkage::shared ? nullptr : find_definition(function);
  if (plan.node) {
    if (plan.node->comdat_local_p())
      return std::unexpected(refusal::target_unavailable);
    if (!can_add_reference(plan.node))
      return std::unexpected(refusal::may_keep_dead_code);
    plan.local_clone = find_clone(plan.node, version);
    plan.inlinable =
        !DECL_UNINLINABLE(plan.node->decl) && !has_attribute(plan.node->decl, "noinline");
    return plan;
  }
  if (!target.imported && may_link_discard_code())
    return std::unexpected(refusal::may_keep_dead_code);
  if (!target.imported && has_alias_in_unit(function.link)) {
    plan.clone = version ? make_target_clone_name(function.name, version, function.type) : "";
    plan.name = version ? make_origin_name(plan.clone)
                        : make_target_alias_name(function.name, function.key, function.type);
    plan.inlinable = flag_generate_lto;
    return plan;
  }
  // A C name that this unit does not declare may by now be a variable's, which would not link.
  symtab_node *declared = find_symbol(function.name);
  if (function.link == linkage::local ||
      (declared ? !is_a<cgraph_node *>(declared) || !TREE_PUBLIC(declared->decl) ||
                      was_discarded(declared)
                : !is_mangled(function.name)))
    return std::unexpected(refusal::target_unavailable);
  plan.name = function.name;
  plan.visibility = VISIBILITY_DEFAULT;
  plan.clone = version && !target.imported ? make_public_clone_name(function.name, version) : "";
  plan.inlinable = (flag_generate_lto && !target.imported) || (declared && declared->definition);
  return plan;
}

void target_table::add_clone(cgraph_node *original, id version, cgraph_node *clone) {
  clones_[{original, version}] = clone;
}

cgraph_node *target_table::find_clone(cgraph_node *original, id version) const {
  const auto found = clones_.find({original, version});
  return found == clones_.end() ? nullptr : found->second;
}

void target_table::export_targets() const {
  // The guard of a unit with other flags would keep the target's section in the link.
  if (may_link_discard_code())
    return;
  for (const unit_function &function : unit_.functions) {
    const symbol &self = function.info.self;
    if (!has_alias_in_unit(get_linkage(function.node)) || function.node->only_called_directly_p())
      continue;
    if (profile_ && function.trained_key && profile_->is_target(function.trained_key))
      export_alias(function.node,
                   make_target_alias_name(self.name, function.trained_key, self.type));
    if (samples_ && samples_->is_target(self.name))
      export_alias(function.node, make_target_alias_name(self.name, 0, self.type));
  }
  if (profile_)
    export_address_points(*profile_);
}

proposals propose_target_exports(const before_promotion &context) {
  co_yield make_adjustment(NULL_TREE, [&] { context.targets.export_targets(); });
}

}  // namespace callheat
