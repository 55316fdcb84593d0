// Makes this unit's part of the program's clone plan, for heap contexts and for callers alike.
#include "core/profile/symbol-names.h"

#include "gimple/emit/declare.h"
#include "gimple/inspect/trust.h"

#include "ipa/clone/comdat-variants.h"
#include "ipa/driver/unit-context.h"

namespace callheat {
namespace {

void scale_to_share(cgraph_node *node, double share) {
  constexpr std::uint64_t denominator = 1 << 20;
  scale_counts(node, static_cast<std::uint64_t>(std::clamp(share, 0.0, 1.0) * denominator),
               denominator);
}

bool can_create_version(const unit_function &function, id version) {
  const symbol &self = function.info.self;
  return function.info.cloneable &&
         (self.link != linkage::shared || DECL_COMDAT(function.node->decl)) &&
         !find_symbol(make_public_clone_name(self.name, version));
}

// Lets other units reach the clone, and check that their name for the function means the original.
void export_clone(const unit_function &function, cgraph_node *clone, id version,
                  const prepared_profile &profile) {
  cgraph_node *original = function.node;
  const symbol &self = function.info.self;
  if (self.link == linkage::shared) {
    // A COMDAT function can have no alias, so its address is exported as a constant. Only an
    // explicit instantiation is called from units that do not define it; and LTO would export any
    // other function whose address is taken.
    const std::string name = make_public_clone_name(self.name, version);
    make_comdat(clone, name);
    if (original->forced_by_abi && (targetm.binds_local_p(original->decl) || !flag_shlib))
      export_pointers(make_origin_pointer_name(name), {build_fold_addr_expr(original->decl)});
    return;
  }
  const auto export_pair = [&](const std::string &name) {
    export_alias(clone, name);
    export_alias(original, make_origin_name(name));
  };
  std::vector<cgraph_node *> names = list_aliases(original);
  names.push_back(original);
  for (cgraph_node *name : names)
    if (TREE_PUBLIC(name->decl) && is_trusted_definition(name))
      export_pair(make_public_clone_name(get_assembler_name(name->decl), version));
  if (profile.is_target(self.key) && !may_link_discard_code())
    export_pair(make_target_clone_name(self.name, version, self.type));
}

// `choices` is what the clone does at its sites.
proposal propose_clone(const unit_function &function, const function_version &version,
                       const function_version *choices, const before_promotion &context) {
  std::uint64_t bytes = 0;
  for (const site_choice &choice : version.choices | std::views::values)
    bytes += choice.bytes;
  const proposal_site site =
      proposal_site::create_in(function.node->decl, UNKNOWN_LOCATION, version.name);
  const std::string subject = "version " + format_hex(version.name).substr(0, 6);
  if (!can_create_version(function, version.name))
    return make_refusal(site, action::clone, subject, refusal::not_cloneable, bytes);
  const char *purpose = version.name == hottest_copy_version ? "to keep the profiled copy"
                        : bytes                              ? "for heap contexts"
                                                             : "for its callers' targets";
  return make_change(site, {action::clone, subject, purpose, bytes, function.info.self.size},
                     [&function, &context, choices, name = version.name, share = version.share] {
                       cgraph_node *clone = clone_function(function.node, "callheat");
                       export_clone(function, clone, name, *context.sites.get_prepared_profile());
                       scale_to_share(clone, share);
                       context.targets.add_clone(function.node, name, clone);
                       context.copies.push_back({clone, &function, choices});
                     });
}

}  // namespace

proposals propose_clones(const before_promotion &context) {
  for (const function_copy &original : std::vector(context.copies)) {
    const unit_function &function = *original.origin;
    if (!function.has_profile)
      continue;
    double remaining_share = 1;
    for (const function_version &version :
         context.sites.find_function(function.info.self.key)->versions)
      if (version.name) {
        co_yield propose_clone(function, version, &version, context);
        if (context.targets.find_clone(function.node, version.name))
          remaining_share -= version.share;
      }
    if (remaining_share < 1)
      scale_to_share(function.node, remaining_share);
    if (find_hottest_comdat_variant(function.node->decl, context) == function.info.self.key &&
        function.info.cloneable && maybe_hot_count_p(nullptr, function.node->count))
      co_yield propose_clone(function, {hottest_copy_version, 1, {}}, original.version, context);
  }
}

}  // namespace callheat
