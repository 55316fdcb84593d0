// Tests a switch's hot cases ahead of its table.
#include "core/plan/peel-plan.h"

#include "compat/versions.h"

#include "gimple/emit/emitter.h"
#include "gimple/inspect/walk.h"
#include "gimple/switch/switch-sites.h"

namespace callheat {
namespace {

struct switch_info {
  std::uint64_t lowest_case;  // As a word: sign-extended if the index is signed.
  std::vector<switch_arm> arms;
  std::vector<basic_block> blocks;  // Of each arm.
};

std::uint64_t convert_case_value(tree constant, tree index_type) {
  return TREE_INT_CST_LOW(fold_convert(uint64_type_node, fold_convert(index_type, constant)));
}

switch_info collect_switch(gswitch *table) {
  const tree type = TREE_TYPE(gimple_switch_index(table));
  switch_info info{convert_case_value(CASE_LOW(gimple_switch_label(table, 1)), type), {}, {}};
  std::map<basic_block, std::size_t> arm_of;
  for (unsigned index = 0; index < gimple_switch_num_labels(table); index++) {
    const tree label = gimple_switch_label(table, index);
    const basic_block block = label_to_block(cfun, CASE_LABEL(label));
    const auto [slot, added] = arm_of.try_emplace(block, info.arms.size());
    if (added) {
      info.arms.push_back({{}, index == 0, get_count(find_edge(gimple_bb(table), block)->count())});
      info.blocks.push_back(block);
    }
    if (index > 0)
      info.arms[slot->second].ranges.push_back(
          {convert_case_value(CASE_LOW(label), type) - info.lowest_case,
           convert_case_value(CASE_HIGH(label) ? CASE_HIGH(label) : CASE_LOW(label), type) -
               info.lowest_case});
  }
  return info;
}

// The recorded indices that the switch's type can still hold, numbered as the arms are.
std::vector<value_count> list_recorded_indices(const site_profile *site, tree type,
                                               std::uint64_t lowest_case) {
  std::vector<value_count> indices;
  for (value_count index : site ? site->values : std::vector<value_count>{})
    if (convert_case_value(build_int_cstu(uint64_type_node, index.value), type) == index.value) {
      index.value -= lowest_case;
      indices.push_back(index);
    }
  return indices;
}

class peeler : private emitter {
public:
  explicit peeler(gswitch *table) : emitter(create_before(table)), table_(table) {}

  //   [switch (i)] --> [case]     =>     [if (test)] --true--------------> [case]
  //                                                  --false--> [switch (i)] --^
  void peel_case(const case_test &test, const switch_info &info, std::uint64_t count) {
    const edge fallthrough = split_here();
    emit_test(test, info.lowest_case);
    const basic_block rest = fallthrough->dest;
    const edge old = find_edge(rest, info.blocks[test.arm]);
    const profile_probability taken = compute_probability(count, get_count(rest));
    copy_edge(old, test.inverted ? EDGE_FALSE_VALUE : EDGE_TRUE_VALUE)->probability = taken;
    fallthrough->flags = test.inverted ? EDGE_TRUE_VALUE : EDGE_FALSE_VALUE;
    fallthrough->probability = taken.invert();
    reduce_edge_count(old, test.takes_whole_arm ? UINT64_MAX : count);
    rest->count = fallthrough->count();
    position_ = gsi_for_stmt(table_);
  }

private:
  void emit_test(const case_test &test, std::uint64_t lowest_case) {
    const tree index = gimple_switch_index(table_);
    const std::uint64_t low = test.range.low + lowest_case;
    const std::uint64_t span = test.range.high - test.range.low;
    if (span == 0)
      return end_with_test(EQ_EXPR, index, build_int_cstu(TREE_TYPE(index), low));
    // Wide enough for a bit-field or enumeration to be extended, and no wider than the machine
    // needs.
    const tree type = TYPE_PRECISION(TREE_TYPE(index)) <= 32 ? uint32_type_node : uint64_type_node;
    const std::uint64_t skipped =
        test.mask && low < 63 - span ? low : 0;  // Avoids the subtraction.
    const tree offset = emit_operation(MINUS_EXPR, emit_conversion(type, index), low - skipped);
    if (!test.mask)
      return end_with_test(LE_EXPR, offset, build_int_cstu(type, span));
    // The mask's top bit is clear, and answers for every index beyond it.
    const tree bits =
        emit_operation(RSHIFT_EXPR, build_int_cstu(uint64_type_node, test.mask << skipped),
                       emit_operation(MIN_EXPR, offset, 63));
    end_with_test(NE_EXPR, emit_operation(BIT_AND_EXPR, bits, 1), build_zero_cst(uint64_type_node));
  }

  gswitch *table_;
};

std::string describe_cases(const case_test &test, const switch_info &info, tree type) {
  const auto format_index = [&](std::uint64_t index) {
    index += info.lowest_case;
    return TYPE_UNSIGNED(type) ? std::to_string(index)
                               : std::to_string(static_cast<std::int64_t>(index));
  };
  if (test.inverted)
    return "the default case";
  if (test.is_by_index())
    return "case " + format_index(test.range.low);
  return (test.mask ? "cases among " : "cases ") + format_index(test.range.low) + " to " +
         format_index(test.range.high);
}

}  // namespace

proposals propose_peel(const before_switch_lowering &context) {
  const options &opts = context.opts;
  for (gswitch *table : collect_switches(opts)) {
    proposal change{.site = create_switch_site(table), .subject = "any case"};
    if (const auto frequency = check_switch_frequency(table, context); !frequency) {
      co_yield make_refusal(change.site, action::peel, change.subject, frequency.error(),
                            change.site.count);
      continue;
    }
    const tree type = TREE_TYPE(gimple_switch_index(table));
    const switch_info info = collect_switch(table);
    const peel_choices choices = list_peel_choices(
        info.arms, list_recorded_indices(context.sites.find_site(table), type, info.lowest_case),
        {uses_retpolines(current_function_decl)}, opts);
    const guard_plan plan = plan_guards(change.site.count, choices.candidates,
                                        guard_limits::create_for_tables(opts, context.size_budget));
    for (const guard &item : plan.guards) {
      const case_test &test = choices.tests[item.candidate];
      const guard_operand operand =
          test.is_by_index() ? guard_operand::index : guard_operand::target;
      change.outcomes.push_back({action::peel, describe_cases(test, info, type),
                                 get_message(operand), item.count, cost_model::guard_size,
                                 operand});
    }
    // One remark stands for all the cases that are left: a large switch has dozens.
    if (!plan.refusals.empty() && plan.fallback_count > 0)
      change.outcomes.push_back({action::peel, plan.guards.empty() ? "any case" : "the other cases",
                                 std::unexpected(plan.find_main_refusal(choices.candidates)),
                                 plan.fallback_count});
    if (!plan.guards.empty())
      change.apply = [&] {
        peeler rewriter(table);
        for (const guard &item : plan.guards)
          rewriter.peel_case(choices.tests[item.candidate], info, item.count);
      };
    co_yield std::move(change);
  }
}

}  // namespace callheat
