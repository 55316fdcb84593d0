// The planners of inlining, dispatch duplication, promotion and export binding.
#include "core/plan/assembly-text.h"
#include "core/plan/binding-plan.h"
#include "core/plan/dispatch-plan.h"
#include "core/plan/inline-plan.h"
#include "core/plan/length-plan.h"
#include "core/plan/promotion-plan.h"

#include <gtest/gtest.h>

namespace callheat {
namespace {

TEST(assembly_text, instructions_and_numeric_labels_can_be_repeated) {
  for (const char *text : {"", "rdtsc", "1: pause; jnz 1b", "mov %%fs:0, %0\n\t.p2align 4",
                           "loop%=: dec %0; jnz loop%="})
    EXPECT_TRUE(can_repeat_assembly(text, true)) << text;
}

TEST(assembly_text, a_definition_cannot_be_repeated) {
  for (const char *text :
       {"name: nop", "nop; .Lname :", "1: name:", "name = 4", ".set name, 4", ".macro m\n.endm",
        ".pushsection table", "\"quoted name\": nop", "/* comment */ name:"})
    EXPECT_FALSE(can_repeat_assembly(text, true)) << text;
  EXPECT_FALSE(can_repeat_assembly("loop%=: nop", false));
}

TEST(promotion_plan, several_predictable_targets_that_stay_calls_get_no_guards) {
  const auto count_guards = [](std::uint64_t mispredictions, bool is_inlinable) {
    const std::vector<promotion_target> targets(
        4, {.count = 100'000, .mispredictions = mispredictions, .is_inlinable = is_inlinable});
    return plan_promotion(400'000, targets, std::nullopt, {}, 1000, options()).guards.guards.size();
  };
  EXPECT_EQ(count_guards(0, false), 0U);
  EXPECT_EQ(count_guards(0, true), 4U);
  EXPECT_EQ(count_guards(75'000, false), 4U);
}

TEST(dispatch_plan, hot_handlers_get_copies_within_the_budget) {
  const dispatch_info dispatch{1000, 6, 8, {500, 300, 181, 19}};
  EXPECT_EQ(plan_dispatch_copies(dispatch, 1000).copy_count, 3U);
  EXPECT_EQ(plan_dispatch_copies(dispatch, 1000).copy_size, 10U);
  EXPECT_EQ(plan_dispatch_copies(dispatch, 29).copy_count, 2U);
}

TEST(dispatch_plan, the_number_of_successors_limits_the_copies) {
  const std::vector<std::uint64_t> counts(20, 50);
  EXPECT_EQ(plan_dispatch_copies({1000, 6, 5, counts}, UINT64_MAX).copy_count, 0U);
  EXPECT_EQ(plan_dispatch_copies({1000, 6, 20, counts}, UINT64_MAX).copy_count, 16U);
  EXPECT_EQ(plan_dispatch_copies({1000, 6, 512, counts}, UINT64_MAX).copy_count, 1U);
}

TEST(inline_plan, benefit_is_cycles_saved_for_each_instruction) {
  const options opts;
  EXPECT_DOUBLE_EQ(compute_inline_benefit({1000, 10, 0}, opts), 400);
  EXPECT_DOUBLE_EQ(compute_inline_benefit({1000, 10, 20}, opts), 1000);
  EXPECT_EQ(compute_inline_benefit({99, 10, 20}, opts), 0);
  EXPECT_EQ(compute_inline_benefit({1000, 301, 20}, opts), 0);
}

TEST(inline_plan, a_rare_call_has_the_limits_of_a_build_without_profile) {
  EXPECT_GT(compute_rare_inline_benefit({0, 0, 14, 15, false}), 0);
  EXPECT_EQ(compute_rare_inline_benefit({0, 0, 15, 15, false}), 0);
  EXPECT_EQ(compute_rare_inline_benefit({1, 1, 5, 15, true}), 0);
  EXPECT_GT(compute_rare_inline_benefit({0, 10, 5, 15, true}),
            compute_rare_inline_benefit({0, 1, 5, 15, false}));
}

TEST(inline_plan, growth_limits) {
  EXPECT_TRUE((caller_growth{100, 2700, 2700, 100}.is_within_limit()));
  EXPECT_FALSE((caller_growth{100, 2701, 2700, 100}.is_within_limit()));
  EXPECT_TRUE((caller_growth{2000, 4000, 2700, 100}.is_within_limit()));
  EXPECT_TRUE(is_recursive_frame_allowed(16, 0));
  EXPECT_FALSE(is_recursive_frame_allowed(240, 0));
  EXPECT_FALSE(is_recursive_frame_allowed(400, 200));
  EXPECT_EQ(compute_inline_budget(10, {}), 600U);
  EXPECT_EQ(compute_inline_budget(10000, {}), 3000U);
}

TEST(promotion_plan, a_small_loop_that_iterates_is_versioned) {
  const std::vector<promotion_target> targets{{.count = 100000, .size = 5, .is_inlinable = true}};
  const auto plan_with_loop = [&](invariant_loop loop) {
    return plan_promotion(100000, targets, loop, {}, 1000, {});
  };
  EXPECT_TRUE(plan_with_loop({20, 100}).versions_loop);
  EXPECT_EQ(plan_with_loop({20, 100}).guards.size, 20 + cost_model::guard_size);
  EXPECT_FALSE(plan_with_loop({101, 100}).versions_loop);
  EXPECT_FALSE(plan_with_loop({20, 50000}).versions_loop);
  EXPECT_FALSE(plan_promotion(100000, {{.count = 100000}}, invariant_loop{20, 100}, {}, 1000, {})
                   .versions_loop);
}

TEST(promotion_plan, a_rare_target_is_promoted_only_to_reach_a_clone) {
  EXPECT_TRUE(plan_promotion(2, {{.count = 2}}, {}, {}, 1000, {}).guards.guards.empty());
  EXPECT_EQ(plan_promotion(2, {{.count = 2, .reaches_clone = true}}, {}, {}, 1000, {})
                .guards.guards.size(),
            1U);
}

TEST(guard_plan, the_main_refusal_is_that_of_the_most_executions) {
  const std::vector<candidate> candidates{{600, 0, refusal::self_call},
                                          {1, 0, refusal::return_type}};
  EXPECT_EQ(plan_guards(601, candidates, {}).find_main_refusal(candidates), refusal::self_call);
}

TEST(length_plan, max_targets_limits_the_length_classes) {
  const site_profile site{.count = 100000, .values = {{2, 50000}, {12, 50000}}};
  EXPECT_EQ(plan_length_classes(site, 16, {}).size(), 2U);
  EXPECT_EQ(plan_length_classes(site, 16, *parse_options({{"max-targets", "1"}})).size(), 1U);
  EXPECT_TRUE(is_usually_cached_size(site));
  EXPECT_FALSE(is_usually_cached_size({.count = 100, .values = {{2048, 11}, {8, 89}}}));
}

TEST(binding_plan, a_larger_function_needs_more_bound_calls) {
  EXPECT_TRUE(is_local_version_profitable(1000, 100, 1000000));
  EXPECT_FALSE(is_local_version_profitable(1000, 200, 1000000));
}

TEST(binding_plan, a_version_depends_on_the_names_of_all_that_it_reaches) {
  // 0 calls 1; 1 and 2 call each other; 3 stands alone.
  EXPECT_EQ(plan_export_masks({{1, {}}, {2, {0, 2}}, {4, {1}}, {0, {}}}),
            (std::vector<export_mask>{7, 6, 6, 0}));
  EXPECT_EQ(get_export_bit(65), 2U);
}

}  // namespace
}  // namespace callheat
