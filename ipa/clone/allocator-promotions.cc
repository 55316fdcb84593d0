// Promotes a call through a pointer to malloc, calloc, realloc or free, if the direct call can then
// be hinted or inlined. That call takes over the site's annotation, which GCC would discard from an
// indirect call.
#include "core/plan/cost-model.h"

#include "gimple/emit/declare.h"
#include "gimple/emit/fast-path.h"
#include "gimple/heap/heap-calls.h"
#include "gimple/inspect/walk.h"

#include "ipa/driver/unit-context.h"

namespace callheat {
namespace {

//   p = pointer (n)   =>   p = pointer == malloc ? malloc (n) : pointer (n)
void promote_to_allocator(gcall *call, tree allocator, profile_probability share,
                          const site_annotation &annotation) {
  fast_path path(call);
  path.require_condition(EQ_EXPR, path.emit_conversion(ptr_type_node, gimple_call_fn(call)),
                         path.emit_address(allocator), share);
  // The program may use a pointer precisely so that GCC does not optimize the allocation away.
  const tree callee = fndecl_built_in_p(allocator) ? declare_non_builtin(allocator) : allocator;
  attach_annotation(path.yield_call(callee, gimple_call_fntype(call), list_arguments(call)),
                    annotation);
}

std::uint64_t get_target_count(const site_profile &site, std::string_view name) {
  for (const target_count &target : site.targets)
    if (target.imported && target.function.name == name)
      return target.count;
  return 0;
}

}  // namespace

proposals propose_allocator_promotions(const promotion_stage &context) {
  const options &opts = context.opts;
  if (!opts.heap || opts.heap_allocator != "callheat" || !opts.promotes_calls())
    co_return;
  for (const auto &[statement, annotation] : list_annotated_sites()) {
    auto *call = dyn_cast<gcall *>(statement);
    const site_profile *site = call ? context.sites.find_site(annotation) : nullptr;
    const std::optional<heap_function_candidate> target =
        site ? find_indirect_heap_function(call) : std::nullopt;
    const std::uint64_t count = target ? get_target_count(*site, target->function.name) : 0;
    if (!count || count < site->count / 2)
      continue;
    const site_choice *choice = context.copy.find_choice(annotation.ordinal);
    const bool has_hint = choice && choice->hint != temperature::neither;
    if (!has_hint &&
        !(opts.heap_inline && !flag_shlib && target->function.is_inlinable && is_hot(call, opts)))
      continue;
    const profile_probability share = profile_probability::probability_in_gcov_type(
        std::min(count, site->count), std::max(count, site->count));
    co_yield make_change(proposal_site::create_at(call),
                         {action::promote, std::format("call to {}", target->function.name),
                          "for the heap runtime",
                          get_count(gimple_bb(call)->count.apply_probability(share)),
                          cost_model::guard_size, guard_operand::address},
                         [&] {
                           promote_to_allocator(call, target->decl, share, annotation);
                           if (site->targets.size() == 1)
                             remove_annotation(call);
                         });
  }
}

}  // namespace callheat
