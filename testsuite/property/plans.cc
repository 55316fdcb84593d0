// What holds for every plan, and for every way to merge counts.
#include "core/plan/peel-plan.h"
#include "core/profile/profile-directory.h"
#include "testsuite/property/check.h"
#include "testsuite/unit/made-profile.h"

namespace callheat {
namespace {

std::uint64_t any_count() { return below(UINT64_MAX) >> below(64); }

TEST(option_properties, any_text_survives_escaping) {
  check([](const std::string &text) {
    const std::string escaped = escape_value(text);
    RC_ASSERT(escaped.find_first_of(" \t\n=%{}#'\"\\$") == std::string::npos);
    RC_ASSERT(parse_options({split_setting("log=" + escaped)})->log == text);
  });
}

TEST(guard_properties, a_plan_accounts_for_everything_and_keeps_its_limits) {
  check([] {
    std::vector<candidate> candidates(below(12));
    for (candidate &item : candidates)
      item = {any_count(), any_count(), below(5) ? std::nullopt : std::optional(refusal::self_call),
              below(40) - 2.0};
    const guard_limits limits{1 + below(100U), below(10U), below(30U), below(8U),
                              below(60U),      !below(2),  !below(2)};
    const std::uint64_t count = any_count();
    const guard_plan plan = plan_guards(count, candidates, limits);

    std::uint64_t left = count;
    std::vector<int> mentions(candidates.size());
    for (const guard &item : plan.guards) {
      RC_ASSERT(limits.min_count <= item.count && item.count <= left);
      RC_ASSERT(!candidates[item.candidate].rejection_reason);
      left -= item.count;
      mentions[item.candidate]++;
    }
    for (const auto &[index, reason] : plan.refusals)
      mentions[index]++;
    RC_ASSERT(left == plan.fallback_count);
    RC_ASSERT(mentions == std::vector(candidates.size(), 1));
    RC_ASSERT(plan.guards.size() <= limits.max_guards && plan.size <= limits.size_budget);
  });
}

TEST(peel_properties, a_test_passes_only_indices_of_its_arm) {
  check([] {
    // Arm 0 is the default; it may have listed cases too.
    std::vector<switch_arm> arms(2 + below(4));
    arms[0].is_default = true;
    std::map<std::uint64_t, std::size_t> owners{{UINT64_MAX, 0}};
    std::uint64_t next = 0;
    for (int cases = 1 + below(12); cases > 0; cases--) {
      const std::size_t arm = below(arms.size());
      const index_range range{next, next + below(3U)};
      arms[arm].ranges.push_back(range);
      for (; next <= range.high; next++)
        owners[next] = arm;
      next += below(2) ? 0 : below(40);
    }
    for (switch_arm &arm : arms)
      arm.count = below(1000U);
    std::vector<value_count> indices(below(8));
    for (value_count &index : indices)
      index = {below(next + 2), 1 + below(1000U)};
    for (std::uint64_t index = 0; index < next + 130; index++)
      owners.try_emplace(index, 0);

    for (const char *by : {"auto", "index", "target"})
      for (const case_test &test :
           list_peel_choices(arms, indices, {}, *parse_options({{"peel-by", by}})).tests)
        RC_ASSERT(std::all_of(owners.begin(), owners.end(), [&](const auto &owner) {
          const bool is_own = owner.second == test.arm;
          return test.passes(owner.first) ? is_own : !(is_own && test.takes_whole_arm);
        }));
  });
}

count_table generate_table() {
  count_table table;
  for (int entries = below(10); entries > 0; entries--)
    add_counts(table, {{below(3U), below(3U), below(2U), any_count()}});
  return table;
}

std::string sum_tables(const std::vector<count_table> &tables, std::uint64_t weight = 1) {
  count_table sum;
  for (const count_table &table : tables)
    add_counts(sum, table, weight);
  return write_counts(sum);
}

TEST(merge_properties, order_does_not_matter_and_a_weight_is_repetition) {
  check([] {
    const count_table a = generate_table(), b = generate_table(), c = generate_table();
    RC_ASSERT(sum_tables({a, b, c}) == sum_tables({c, a, b}));
    RC_ASSERT(sum_tables({a, b}, 2) == sum_tables({b, a, a, b}));
  });
}

// Chains from `a` to an allocation in `m`. Without recursion, letters only rise.
std::map<std::string, temperature> generate_chains(bool recursive) {
  std::map<std::string, temperature> chains;
  for (int count = 1 + below(6); count > 0; count--) {
    std::string chain = "a";
    for (int steps = below(4); steps > 0; steps--)
      chain += static_cast<char>(recursive ? 'b' + below(4) : chain.back() + 1 + below(3));
    chains[chain + "m"] = below(2) ? temperature::hot : temperature::cold;
  }
  return chains;
}

made_profile plan_profile(const std::map<std::string, temperature> &chains) {
  made_profile profile;
  for (const auto &[chain, heat] : chains)
    profile.allocate(chain, heat);
  // Enough cold memory that a hot context always stands out.
  for (char name = 'n'; name <= 'z'; name++)
    profile.allocate({name}, temperature::cold);
  RC_ASSERT(bool(plan_all_clones(profile, *parse_options({{"heap", ""}, {"aggressive", ""}}))));
  return profile;
}

TEST(clone_properties, every_context_reaches_its_own_hint) {
  check([] {
    const auto chains = generate_chains(false);
    made_profile profile = plan_profile(chains);
    for (const auto &[chain, heat] : chains)
      RC_ASSERT(profile.hint_for(chain) == heat);
    RC_ASSERT(profile.clones_of('m') <= 2U);
  });
}

TEST(clone_properties, with_recursion_no_hot_context_turns_cold_and_shares_add_up) {
  check([] {
    const auto chains = generate_chains(true);
    made_profile profile = plan_profile(chains);
    for (const auto &[chain, heat] : chains)
      RC_ASSERT(profile.hint_for(chain) != temperature::cold || heat == temperature::cold);
    for (const auto &[key, function] : profile.functions) {
      double shares = 0;
      for (const function_version &version : function.counts.versions)
        shares += version.share;
      RC_ASSERT(function.counts.versions.empty() || std::abs(shares - 1) < 1e-9);
    }
  });
}

}  // namespace
}  // namespace callheat
