// Redirects the direct calls of the current function to the clones that its version should reach.
#include "core/profile/symbol-names.h"

#include "gimple/emit/declare.h"
#include "gimple/emit/fast-path.h"
#include "gimple/inspect/trust.h"
#include "gimple/sites/sites.h"

#include "ipa/clone/comdat-variants.h"
#include "ipa/driver/unit-context.h"

namespace callheat {
namespace {

// The linker may resolve a name that this unit only declares to another function, as --wrap does.
// The clone's unit exports the original's address: as an alias or, if it is COMDAT, as a constant.
void require_clone_of(fast_path &path, cgraph_node *name, tree clone) {
  if (name->definition && DECL_COMDAT(name->decl))
    return path.require_linked(clone);
  const std::string clone_name = get_assembler_name(clone);
  const tree origin = declare_weak_reference(make_origin_name(clone_name), TREE_TYPE(name->decl),
                                             VISIBILITY_HIDDEN);
  if (!is_mangled(get_assembler_name(name->decl)))
    return path.require_same_address(name->decl, origin);
  const tree pointer = declare_weak_reference(make_origin_pointer_name(clone_name),
                                              build_pointer_array_type(1), VISIBILITY_HIDDEN);
  const tree called = path.emit_address(name->decl);
  const tree is_alias = path.emit_comparison(EQ_EXPR, called, path.emit_address(origin));
  const tree is_pointer = path.emit_comparison(EQ_EXPR, called, path.load_weak_pointer(pointer));
  path.require_nonnull(path.emit_operation(BIT_IOR_EXPR, is_alias, is_pointer));
}

//   f (x)   =>   f == f.clone.origin ? f.clone (x) : f (x)     when the clone is another unit's
std::expected<std::function<void()>, refusal> plan_redirection(gcall *call, id version,
                                                               const target_table &targets) {
  cgraph_node *name = cgraph_node::get(gimple_call_fndecl(call));
  const linkage link = get_linkage(name);
  if (link != linkage::foreign && !is_trusted_definition(name))
    return std::unexpected(refusal::interposable);
  if (cgraph_node *clone = targets.find_clone(name->ultimate_alias_target(), version))
    return [=] {
      gimple_call_set_fndecl(call, clone->decl);
      update_stmt(call);
    };
  if (link == linkage::local || link == linkage::global || !TREE_PUBLIC(name->decl) ||
      !returns_normally(call) || gimple_call_chain(call) ||
      !is_symbol_name(get_assembler_name(name->decl)))
    return std::unexpected(refusal::not_cloneable);
  return [=] {
    const tree clone =
        declare_weak_reference(make_public_clone_name(get_assembler_name(name->decl), version),
                               TREE_TYPE(name->decl), VISIBILITY_HIDDEN);
    fast_path path(call);
    require_clone_of(path, name, clone);
    path.yield_call(clone, gimple_call_fntype(call), list_arguments(call));
  };
}

// A variant that ran in training keeps its calls: it has a profile of its own, and may be inlined.
bool calls_colder_comdat_variant(gcall *call, const promotion_stage &context) {
  cgraph_node *callee = cgraph_node::get(gimple_call_fndecl(call));
  return is_hot(call, context.opts) && !callee->alias &&
         find_hottest_comdat_variant(callee->decl, context) &&
         (context.targets.find_clone(callee, hottest_copy_version) || !get_count(callee->count));
}

}  // namespace

proposals propose_clone_calls(const promotion_stage &context) {
  const function_copy &copy = context.copy;
  if (!copy.origin->has_profile)
    co_return;
  std::multimap<std::uint32_t, declined_chain> declined;
  if (copy.node == copy.origin->node)
    for (const declined_chain &chain :
         context.sites.find_function(copy.origin->info.self.key)->declined)
      declined.emplace(chain.ordinal, chain);

  for (const auto &[statement, annotation] : list_annotated_sites()) {
    for (auto [chain, end] = declined.equal_range(annotation.ordinal); chain != end; ++chain)
      co_yield make_refusal(proposal_site::create_at(statement), action::clone,
                            "the callees of a call", chain->second.reason, chain->second.bytes);
    if (classify_site(statement) != site_kind::direct_call)
      continue;
    auto *call = as_a<gcall *>(statement);
    const site_choice *choice = copy.find_choice(annotation.ordinal);
    const id version = choice && !choice->callee_versions.empty()
                           ? choice->callee_versions.begin()->second
                       : calls_colder_comdat_variant(call, context) ? hottest_copy_version
                                                                    : 0;
    if (!version)
      continue;
    const proposal_site site = proposal_site::create_at(call);
    const std::string callee = get_display_name(gimple_call_fndecl(call));
    const std::uint64_t bytes = choice ? choice->bytes : 0;
    if (const auto redirection = plan_redirection(call, version, context.targets))
      co_yield make_change(site, {action::redirect, "call to " + callee, "to its clone", bytes},
                           *redirection);
    else
      co_yield make_refusal(site, action::clone, callee, redirection.error(), bytes);
  }
}

}  // namespace callheat
