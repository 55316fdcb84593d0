// The planners of formats, conditional branches and computed gotos.
#include "core/plan/branch-plan.h"
#include "core/plan/format-plan.h"
#include "core/plan/goto-plan.h"

#include <gtest/gtest.h>

namespace callheat {
namespace {

TEST(format_plan, a_format_is_split_into_text_and_conversions) {
  const std::vector<format_piece> expected{{piece_kind::text, "a%b"},
                                           {piece_kind::signed_decimal, "", 64},
                                           {piece_kind::upper_hexadecimal, "", 32, 8},
                                           {piece_kind::text, " "},
                                           {piece_kind::string}};
  EXPECT_EQ(plan_format("a%%b%lld%08X %s"), expected);
}

TEST(format_plan, any_other_conversion_is_declined) {
  for (const char *format : {"%", "%f", "%'d", "%Id", "%5d", "%09d", "%020d", "%-2d", "%.3s", "%ls",
                             "%lc", "%hd", "%n", "%1$d", "%llld", "%#x", "%d%d%d%d%d"})
    EXPECT_FALSE(plan_format(format)) << format;
}

site_profile make_branch(std::uint64_t taken_count, std::uint64_t mispredictions) {
  return {1000, mispredictions, {}, {{0, 1000 - taken_count}, {1, taken_count}}};
}

TEST(branch_plan, more_selects_need_more_mispredictions) {
  EXPECT_FALSE(are_selects_profitable(make_branch(500, 50), {0, 1}));
  EXPECT_TRUE(are_selects_profitable(make_branch(500, 150), {0, 1}));
  EXPECT_FALSE(are_selects_profitable(make_branch(500, 150), {4, 3}));
  EXPECT_TRUE(are_selects_profitable(make_branch(500, 500), {4, 3}));
}

TEST(branch_plan, a_pattern_goes_both_ways_and_is_predicted) {
  EXPECT_TRUE(has_predictable_pattern(make_branch(500, 5)));
  EXPECT_FALSE(has_predictable_pattern(make_branch(500, 50)));
  EXPECT_FALSE(has_predictable_pattern(make_branch(5, 5)));
}

TEST(goto_plan, only_a_successor_with_most_executions_gets_a_guard) {
  const auto count_guards = [](std::uint64_t first, std::uint64_t second) {
    return plan_guards(100'000, {{first, 0, {}, 2}, {second, 0, {}, 2}},
                       create_goto_limits(options(), 1000))
        .guards.size();
  };
  EXPECT_EQ(count_guards(45'000, 40'000), 0U);
  EXPECT_EQ(count_guards(60'000, 15'000), 1U);
  EXPECT_EQ(count_guards(60'000, 35'000), 2U);
}

}  // namespace
}  // namespace callheat
