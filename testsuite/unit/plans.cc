// Options, signatures, the plans for one site, and decisions.
#include "core/plan/length-plan.h"
#include "core/plan/peel-plan.h"
#include "core/profile/coverage.h"
#include "core/report/decision.h"

#include <gtest/gtest.h>

namespace callheat {
namespace {

std::string get_error_message(const std::string &word) {
  const result<options> parsed = parse_options({split_setting(word)});
  return parsed ? "" : parsed.error().message;
}

TEST(option_table, every_default_is_a_valid_value) {
  for (const option_help &row : describe_options())
    EXPECT_EQ(get_error_message(row.key + "=" + row.default_value), "");
}

TEST(option_table, an_unknown_key_suggests_the_nearest) {
  EXPECT_NE(get_error_message("max-target=1").find("did you mean 'max-targets'"),
            std::string::npos);
}

TEST(option_table, bad_values_are_refused) {
  for (const char *word :
       {"max-targets=0", "max-targets=2x", "max-targets", "coverage=101", "skip=-1",
        "skip=99999999999999999999", "peel=maybe", "peel=on|yes", "mode=both|calls", "mode"})
    EXPECT_NE(get_error_message(word).find("bad value"), std::string::npos) << word;
}

TEST(option_table, the_last_setting_wins_also_over_aggressive) {
  const options opts = *parse_options({{"min-count", "5"}, {"min-count", "7"}, {"aggressive", ""}});
  EXPECT_EQ(opts.min_count, 7U);
  EXPECT_EQ(opts.coverage_percent, 100U);
}

TEST(option_table, functions_are_selected_by_whole_names) {
  const options opts = *parse_options({{"functions", "run,_Z4stepv"}});
  EXPECT_TRUE(opts.selects_function("run", "_Z3runv"));
  EXPECT_TRUE(opts.selects_function("step", "_Z4stepv"));
  EXPECT_FALSE(opts.selects_function("ru", "un"));
}

using category = value_type::category;
using match = std::expected<signature_compatibility, refusal>;

value_type make_scalar(category kind, std::uint32_t bits, bool is_unsigned = false) {
  return {kind, bits, is_unsigned, bits + static_cast<unsigned>(kind), kind};
}
const value_type int32 = make_scalar(category::integer, 32),
                 float32 = make_scalar(category::real, 32);

TEST(signatures, results) {
  const auto returning = [](value_type call, value_type target, bool used) {
    return match_call({call}, used, {target});
  };
  EXPECT_EQ(returning(int32, int32, true), match(signature_compatibility::exact));
  EXPECT_EQ(returning(int32, make_scalar(category::integer, 32, true), true),
            match(signature_compatibility::converted));
  EXPECT_EQ(returning(int32, make_scalar(category::pointer, 64), true),
            match(signature_compatibility::reinterpreted));
  EXPECT_EQ(returning(float32, int32, true), match(std::unexpect, refusal::return_type));
  EXPECT_EQ(returning({}, int32, false), match(signature_compatibility::converted));
  EXPECT_EQ(returning({}, make_scalar(category::real, 80), false),
            match(std::unexpect, refusal::return_type));
  EXPECT_EQ(returning({}, {category::aggregate, 64, false, 1, category::none, true}, false),
            match(std::unexpect, refusal::return_type));
}

TEST(signatures, arguments) {
  const signature one{int32, {int32}};
  EXPECT_EQ(match_call({int32, {}}, true, one), match(std::unexpect, refusal::argument_count));
  EXPECT_EQ(match_call({int32, {int32, int32}}, true, one),
            match(signature_compatibility::converted));
  EXPECT_EQ(match_call({int32, {float32}}, true, one),
            match(std::unexpect, refusal::argument_type));
  EXPECT_NE(hash_signature(one), hash_signature({int32, {float32}}));
}

TEST(signatures, special_functions) {
  for (const auto &[property, reason] :
       {std::pair(&signature::variadic, refusal::calling_convention),
        {&signature::returns_twice, refusal::returns_twice},
        {&signature::never_returns, refusal::never_returns},
        {&signature::always_inline, refusal::always_inline}}) {
    signature target;
    target.*property = true;
    EXPECT_EQ(match_call({}, false, target), match(std::unexpect, reason));
    EXPECT_NE(hash_signature(target), hash_signature({}));
  }
  EXPECT_EQ(match_call({}, false, {{}, {}, false, "ms_abi"}),
            match(std::unexpect, refusal::calling_convention));
}

// A target that pays for its guard many times over.
candidate target(std::uint64_t count) { return {count, 0, std::nullopt, 100, 1, 4}; }
const std::vector<candidate> three = {target(20000), target(50000), target(30000)};

std::vector<std::size_t> list_guarded_candidates(const guard_plan &plan) {
  std::vector<std::size_t> order;
  for (const guard &item : plan.guards)
    order.push_back(item.candidate);
  return order;
}

TEST(guards, the_hottest_target_is_tested_first) {
  const guard_plan plan = plan_guards(100007, three, {});
  EXPECT_EQ(list_guarded_candidates(plan), (std::vector<std::size_t>{1, 2, 0}));
  EXPECT_EQ(plan.fallback_count, 7U);
}

TEST(guards, mispredictions_can_give_the_order) {
  std::vector<candidate> targets = three;
  targets[0].mispredictions = 100;
  guard_limits limits;
  limits.by_mispredictions = true;
  EXPECT_EQ(list_guarded_candidates(plan_guards(100000, targets, limits)).at(0), 0U);
}

TEST(guards, each_limit_has_its_reason) {
  using limit = std::tuple<std::uint64_t guard_limits::*, std::uint64_t, refusal>;
  for (const auto &[field, value, reason] :
       {limit(&guard_limits::min_count, 20001, refusal::below_min_count),
        limit(&guard_limits::min_share_percent, 21, refusal::below_min_share),
        limit(&guard_limits::max_guards, 2, refusal::too_many_targets),
        limit(&guard_limits::size_budget, 11, refusal::over_budget)}) {
    guard_limits limits;
    limits.*field = value;
    EXPECT_EQ(plan_guards(100000, three, limits).refusals,
              (std::vector{std::pair(std::size_t{0}, reason)}));
  }
}

TEST(guards, a_rejected_target_goes_to_the_fallback) {
  std::vector<candidate> targets = three;
  targets[1].rejection_reason = refusal::return_type;
  const guard_plan plan = plan_guards(100000, targets, {});
  EXPECT_EQ(list_guarded_candidates(plan), (std::vector<std::size_t>{2, 0}));
  EXPECT_EQ(plan.fallback_count, 50000U);
}

TEST(guards, a_rare_target_is_unprofitable) {
  EXPECT_EQ(plan_guards(1000000000, {target(10)}, {}).refusals.at(0).second, refusal::unprofitable);
}

TEST(guards, infrequent_sites_are_declined) {
  const options opts =
      *parse_options({{"min-count", "10"}, {"min-function-count", "5"}, {"min-mispredict", "10"}});
  EXPECT_EQ(check_site_frequency({9, 9, 0, 5}, opts), std::unexpected(refusal::cold_site));
  EXPECT_EQ(check_site_frequency({100, 10, 101, 5}, opts),
            std::unexpected(refusal::outside_coverage));
  EXPECT_EQ(check_site_frequency({100, 10, 100, 4}, opts), std::unexpected(refusal::cold_function));
  EXPECT_EQ(check_site_frequency({100, 9, 100, 5}, opts), std::unexpected(refusal::predictable));
  EXPECT_TRUE(check_site_frequency({100, std::nullopt, 100, 5}, opts));
}

peel_choices peel(const std::vector<switch_arm> &arms, const std::vector<value_count> &indices,
                  const char *by) {
  return list_peel_choices(arms, indices, {}, *parse_options({{"peel-by", by}}));
}

TEST(peeling, scattered_cases_of_one_arm_share_a_mask) {
  const case_test test =
      peel({{{{2, 3}, {6, 6}}, false, 100}, {{}, true, 0}}, {}, "target").tests.at(0);
  EXPECT_EQ(test.mask, 0b10011U);
  EXPECT_TRUE(test.takes_whole_arm);
}

TEST(peeling, a_dominant_index_is_scaled_to_its_arm) {
  const peel_choices choices =
      peel({{{{0, 9}}, false, 5000}, {{}, true, 0}}, {{4, 999}, {5, 1}}, "auto");
  EXPECT_TRUE(choices.tests.at(0).is_by_index());
  EXPECT_EQ(choices.tests[0].range.low, 4U);
  EXPECT_EQ(choices.candidates[0].count, 4995U);
}

TEST(peeling, the_default_arm_is_what_no_case_has) {
  const case_test test = peel({{{{0, 9}}, false, 0}, {{}, true, 100}}, {}, "target").tests.at(0);
  EXPECT_FALSE(test.passes(9));
  EXPECT_TRUE(test.passes(10) && test.passes(UINT64_MAX));
}

site_profile always(std::uint64_t length) { return {1000000, 0, {}, {{length, 1000000}}}; }

TEST(lengths, a_short_length_gets_the_class_that_holds_it) {
  for (std::uint64_t length = 0; length <= 32; length++) {
    const std::vector<length_class> classes = plan_length_classes(always(length), 16, {});
    ASSERT_EQ(classes.size(), 1U);
    EXPECT_TRUE(classes[0].low <= length && length <= classes[0].high);
    EXPECT_LE(classes[0].width, classes[0].low);
  }
}

TEST(lengths, long_lengths_get_no_class) {
  EXPECT_TRUE(plan_length_classes(always(4096), 16, {}).empty());
  EXPECT_TRUE(plan_length_classes(always(32), 8, {}).empty());
  EXPECT_EQ(plan_unrolled_bytes(always(4096), {}), 0U);
  EXPECT_EQ(plan_unrolled_bytes(always(2), {}), 2U);
}

TEST(coverage, the_cutoff_is_the_coldest_site_needed) {
  const coverage_curve curve = coverage_curve::build_from_counts({9, 900, 1, 90});
  EXPECT_EQ(curve.cutoff(0), UINT64_MAX);
  EXPECT_EQ(curve.cutoff(90), 900U);
  EXPECT_EQ(curve.cutoff(91), 90U);
  EXPECT_EQ(curve.cutoff(100), 0U);
  EXPECT_EQ(coverage_curve::build_from_counts({}).cutoff(99), 0U);
}

const std::vector<decision> decisions = {
    {action::promote, "call to add", "by address", true, 400, 1000, 4, 1, 0, "main"},
    {action::promote, "call to sub", "it is rare", false, 10, 1000, 0, 1, 0, "main"},
    {action::promote, "call to mul", "it is rare", false, 10, 600, 0, 2, 0, "main"},
    {action::peel, "case 1", "by index", true, 5, 10, 4, 3, 0, "main", "", 0,
     guard_operand::index}};

TEST(decision_log, wording) {
  EXPECT_EQ(describe_decision(decisions[0]),
            "promoted call to add in main by address (400 of 1000, 40%)");
  EXPECT_EQ(describe_decision(decisions[1]),
            "did not promote call to sub in main: it is rare (10 of 1000, 1%)");
}

TEST(decision_log, a_site_counts_once) {
  EXPECT_NE(summarize_decisions(decisions).find("tables peeled by index: 1"), std::string::npos);
  EXPECT_NE(summarize_decisions(decisions).find("promoted 1 of 2 sites, 400 of 1600 executions"),
            std::string::npos);
  EXPECT_EQ(sum_branch_totals(decisions, action::peel).executions_optimized, 5U);
}

TEST(decision_log, a_log_round_trips_and_a_bad_one_is_refused) {
  const std::string text = write_decision_log({decisions, 1, 2, 3, 4});
  EXPECT_EQ(write_decision_log(*parse_decision_log(text)), text);
  EXPECT_FALSE(parse_decision_log(text.substr(0, text.size() / 2)));
  EXPECT_FALSE(parse_decision_log(write_decision_log({{{static_cast<action>(99)}}})));
}

}  // namespace
}  // namespace callheat
