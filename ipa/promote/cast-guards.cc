// Lets a hot dynamic_cast skip its traversal of the class hierarchy.
#include "core/plan/promotion-plan.h"
#include "core/support/demangle.h"

#include "gimple/emit/declare.h"
#include "gimple/emit/fast-path.h"
#include "gimple/sites/sites.h"

#include "ipa/driver/unit-context.h"

namespace callheat {
namespace {

// The result of a cast depends only on the vptr: it is null, or a fixed distance from the object.
// No profile can prove the distance, so the first cast of such an object stores it in a word:
// 0 while unknown, and else the distance times two plus one, or 2 for a null result.
constexpr std::uint64_t cast_fails = 2;

//   r = __dynamic_cast (p, ...)   =>   if (p->vptr == point && word != 0)
//                                        r = word == 2 ? 0 : p + (word >> 1)
//                                      else
//                                        r = __dynamic_cast (p, ...), and set the word
void guard_cast(gcall *call, const address_point &vtable, profile_probability taken) {
  const tree object = gimple_call_arg(call, 0);
  const tree known = build_word_reference(define_private_words(1), 0);
  fast_path path(call);
  const tree vptr = path.emit_load(ptr_type_node, object);
  const tree point = vtable.emit_value(path);
  path.require_condition(EQ_EXPR, vptr, point, taken);
  const tree word = path.read_word(known);
  path.require_nonnull(word);
  path.yield_if(EQ_EXPR, word, build_word_constant(cast_fails), profile_probability::even(),
                null_pointer_node);
  path.yield_value(path.advance_pointer(
      object, path.emit_operation(RSHIFT_EXPR, path.emit_conversion(ssizetype, word), 1)));

  const tree result = gimple_call_lhs(call);
  emitter first_cast = emitter::create_after(call)->emit_conditional(
      EQ_EXPR, vptr, point, profile_probability::very_unlikely());
  const tree found = first_cast.convert_to_word(result);
  const tree distance =
      first_cast.emit_operation(MINUS_EXPR, found, first_cast.convert_to_word(object));
  const tree encoded = first_cast.emit_operation(
      BIT_IOR_EXPR, first_cast.emit_operation(LSHIFT_EXPR, distance, 1), 1);
  first_cast.write_word(known, first_cast.emit_select(first_cast.emit_comparison(
                                                          EQ_EXPR, found, build_word_constant(0)),
                                                      build_word_constant(cast_fails), encoded));
}

bool has_plain_result(const gimple *call) {
  const tree result = gimple_call_lhs(call);
  return TREE_CODE(result) == SSA_NAME && !SSA_NAME_OCCURS_IN_ABNORMAL_PHI(result);
}

}  // namespace

proposals propose_cast_guards(const promotion_stage &context) {
  if (cfun->can_throw_non_call_exceptions)
    co_return;
  for (const auto &[statement, annotation] : list_annotated_sites()) {
    const site_profile *site =
        classify_site(statement) == site_kind::cast ? context.sites.find_site(annotation) : nullptr;
    if (!site || site->targets.empty() || !has_plain_result(statement) ||
        !is_hot(statement, context.opts))
      continue;
    const std::vector<vtable_count> &vtables = site->targets.front().vtables;
    std::vector<std::uint64_t> counts;
    for (const vtable_count &vtable : vtables)
      counts.push_back(address_point::is_available(vtable.point) ? vtable.count : 0);
    const promotion_plan plan =
        plan_cast_guards(site->count, counts, context.size_budget, context.opts);
    if (plan.guards.guards.empty())
      continue;
    proposal change{.site = proposal_site::create_at(statement, site->count)};
    for (const guard &chosen : plan.guards.guards)
      change.outcomes.push_back({action::guard_cast, "dynamic_cast",
                                 "by the " + demangle(vtables[chosen.candidate].point.name),
                                 chosen.count, plan.candidates[chosen.candidate].size});
    change.apply = [&] {
      std::uint64_t remaining = site->count;
      for (const guard &chosen : plan.guards.guards) {
        const auto point = address_point::declare_point(vtables[chosen.candidate].point);
        context.symbols.add_symbol(point.get_variable());
        guard_cast(as_a<gcall *>(statement), point, compute_probability(chosen.count, remaining));
        remaining -= chosen.count;
      }
    };
    co_yield std::move(change);
  }
}

}  // namespace callheat
