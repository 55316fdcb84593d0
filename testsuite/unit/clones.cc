// The context graph, the rules that it gives, and the clones that they need.
#include "testsuite/unit/made-profile.h"

#include <gtest/gtest.h>

namespace callheat {
namespace {

constexpr temperature hot = temperature::hot, cold = temperature::cold;

class clones : public testing::Test, protected made_profile {
protected:
  // A large cold context elsewhere, so that the run's mean lies between hot and cold.
  clones() {
    for (const char *chain : {"w", "x", "y", "z"})
      allocate(chain, cold);
  }

  void plan_with_settings(std::vector<setting> settings = {}) {
    settings.insert(settings.begin(), {{"heap", ""}, {"clone-growth", "100"}});
    ASSERT_TRUE(plan_all_clones(*this, *parse_options(settings)));
  }

  std::vector<heap_context> find_contexts(char function) {
    std::vector<heap_context> found;
    for (const heap_context &context : build_context_graph(*this).contexts)
      if (context.chain.back() == allocation(function))
        found.push_back(context);
    return found;
  }

  // `a` and `b` each give the call in `f` targets of their own, or the same ones.
  void add_dispatcher(bool callers_differ) {
    for (const char name : {'a', 'b', 'f'})
      define(name);
    const site_ref site = call('f', 'a');
    functions.at(key('f')).info.sites[site.ordinal].kind = site_kind::indirect_call;
    site_profile &site_total = counts('f').sites[site.ordinal];
    for (const char target : {'p', 'q', 'r', 's', 't', 'u', 'v', 'w'}) {
      site_total.count += 2000000;
      site_total.targets.push_back({{key(target)}, 2000000});
      const char owner = target < 't' ? 'a' : 'b';
      for (const char caller :
           {owner, callers_differ ? owner : static_cast<char>('a' + 'b' - owner)})
        targets_by_caller[site][call(caller, 'f')][key(target)] += 1000000;
    }
  }
};

TEST_F(clones, density_gives_the_temperature) {
  allocate("ah", hot);
  allocate("ac", cold);
  EXPECT_EQ(find_contexts('h').at(0).heat, hot);
  EXPECT_EQ(find_contexts('c').at(0).heat, cold);
  EXPECT_DOUBLE_EQ(find_contexts('c').at(0).mean_live_bytes(), 10485760);
  EXPECT_DOUBLE_EQ(find_contexts('c').at(0).lifetime_share(), 1);
}

TEST_F(clones, a_call_enters_each_cycle_through_its_own_targets) {
  for (const char name : {'a', 'g', 'h'})
    define(name);
  // The call from `a` to `g` also reaches `h`.
  const site_ref site = call('a', 'g');
  functions.at(key('a')).info.sites[site.ordinal].kind = site_kind::indirect_call;
  allocate("ag", hot);
  contexts[1] = {compute_site_id(key('h'), allocation_ordinal),
                 hash_number(compute_site_id(site.function, site.ordinal), 0),
                 {}};
  const context_graph graph = build_context_graph(*this);
  EXPECT_EQ(graph.get_entry_functions(site, key('g')), std::set{key('g')});
  EXPECT_EQ(graph.get_entry_functions(site, key('h')), std::set{key('h')});
  EXPECT_TRUE(graph.get_entry_functions(site, key('x')).empty());
}

// Each rule is partly matched in each function of the cycle, which would be 400 million positions.
TEST_F(clones, planning_a_huge_cycle_stops_at_the_step_limit) {
  constexpr id workers = 20000;
  define('a');
  define('h');
  context_graph graph;
  std::vector<clone_rule> rules;
  graph.callees[{call('a', 'h'), key('h')}] = {key('h')};
  for (id worker = 1; worker <= workers; worker++) {
    functions[worker].info = {{worker, "worker", linkage::global, {}, 10}, {worker}, true};
    graph.cycles[worker] = key('h');
    graph.callees[{call('h', 'w'), key('h')}].insert(worker);
    rules.push_back({{{call('a', 'h')}, {{worker, 0}}}, cold, {}, 1e9});
  }
  plan_clones(*this, graph, rules, *parse_options({}));
  EXPECT_GT(counts('a').declined.size(), workers - 100);
  EXPECT_EQ(counts('a').declined.back().reason, refusal::over_budget);
}

TEST_F(clones, large_blocks_have_no_temperature) {
  allocate("ah", hot);
  for (auto &[name, context] : contexts)
    context.figures.allocations = std::min(context.figures.allocations, 1.0);
  EXPECT_EQ(find_contexts('h').at(0).heat, temperature::neither);
}

TEST_F(clones, an_indirect_call_to_an_allocator_gets_a_hint) {
  allocate("am", hot);
  allocate("bm", cold);
  site_kind &kind = functions.at(key('m')).info.sites[allocation_ordinal].kind;
  kind = site_kind::direct_call;
  EXPECT_TRUE(find_contexts('m').empty());
  kind = site_kind::indirect_call;
  plan_with_settings();
  EXPECT_EQ(hint_for("am"), hot);
  EXPECT_EQ(hint_for("bm"), cold);
}

TEST_F(clones, recursion_folds_into_one_context) {
  for (const char *chain : {"arm", "arsrm", "arsrsrm", "arrm"})
    allocate(chain, cold);
  const std::vector<heap_context> found = find_contexts('m');
  ASSERT_EQ(found.size(), 1U);
  EXPECT_TRUE((found[0].chain == std::vector{call('a', 'r'), call('r', 'm'), allocation('m')}));
  EXPECT_EQ(found[0].figures.allocations, 4 * 163840);
}

TEST_F(clones, cyclic_parent_links_terminate) {
  allocate("rrm", cold);
  for (auto &[name, context] : contexts)
    context.parent = context.parent ? context.parent : name;
  EXPECT_EQ(find_contexts('m').size(), 1U);
}

TEST_F(clones, a_chain_ends_at_an_uninstrumented_caller) {
  allocate("am", cold);
  functions.at(key('a')).info.sites[call('a', 'm').ordinal].callee = compute_name_id("qsort");
  EXPECT_EQ(find_contexts('m').at(0).chain.size(), 1U);
}

TEST_F(clones, verification_finds_a_broken_chain) {
  allocate("abm", cold);
  context_graph graph = build_context_graph(*this);
  EXPECT_TRUE(verify_context_graph(graph, *this));
  graph.callees.clear();
  EXPECT_FALSE(verify_context_graph(graph, *this));
}

TEST_F(clones, one_temperature_needs_no_clone) {
  allocate("am", cold);
  allocate("bm", cold);
  plan_with_settings();
  EXPECT_EQ(clones_of('m'), 0U);
  EXPECT_EQ(hint_for("am"), cold);
}

TEST_F(clones, only_the_frames_below_the_difference_are_cloned) {
  allocate("abdm", hot);
  allocate("acdm", cold);
  plan_with_settings();
  EXPECT_EQ(hint_for("abdm"), hot);
  EXPECT_EQ(hint_for("acdm"), cold);
  EXPECT_EQ(clones_of('a') + clones_of('b') + clones_of('c'), 0U);
  EXPECT_EQ(hint_for("dm"), temperature::neither);
}

TEST_F(clones, duplicates_are_one_clone) {
  allocate("adm", hot);
  for (const char *chain : {"bdm", "cdm", "edm"})
    allocate(chain, cold);
  plan_with_settings();
  EXPECT_EQ(clones_of('d'), 2U);
  EXPECT_EQ(clones_of('m'), 2U);
}

TEST_F(clones, a_recursive_clone_calls_itself) {
  allocate("arsrm", hot);
  allocate("brsrm", cold);
  plan_with_settings();
  EXPECT_EQ(hint_for("arsrsrsrm"), hot);
  EXPECT_EQ(hint_for("brm"), cold);
  EXPECT_EQ(clones_of('r'), 2U);
}

TEST_F(clones, a_function_that_cannot_be_cloned_is_declined) {
  allocate("am", hot);
  allocate("bm", cold);
  functions.at(key('m')).info.cloneable = false;
  plan_with_settings();
  EXPECT_EQ(clones_of('m'), 0U);
  EXPECT_EQ(counts('b').declined.at(0).reason, refusal::not_cloneable);
}

TEST_F(clones, without_a_budget_only_plain_hints_remain) {
  allocate("am", hot);
  allocate("bm", cold);
  plan_with_settings({{"clone-growth", "0"}});
  EXPECT_EQ(clones_of('m'), 0U);
  EXPECT_EQ(counts('b').declined.at(0).reason, refusal::over_budget);
  EXPECT_EQ(hint_for("z"), cold);
}

TEST_F(clones, small_contexts_give_no_rule) {
  EXPECT_TRUE(collect_heap_rules(build_context_graph(*this),
                                 *parse_options({{"heap-min-bytes", "99999999"}}))
                  .empty());
}

TEST_F(clones, callers_with_their_own_targets_get_a_clone) {
  add_dispatcher(true);
  plan_with_settings();
  ASSERT_EQ(clones_of('f'), 2U);
  EXPECT_EQ(counts('f').versions[1].choices.at(0).targets.size(), 4U);
}

TEST_F(clones, caller_rules_list_only_their_own_targets) {
  add_dispatcher(true);
  const std::vector<clone_rule> rules =
      collect_caller_rules(*this, *parse_options({{"coverage", "100"}}));
  ASSERT_EQ(rules.size(), 2U);
  EXPECT_NE(rules[0].targets.count(key('p')), rules[1].targets.count(key('p')));
}

TEST_F(clones, callers_with_the_same_targets_get_no_rule) {
  add_dispatcher(false);
  EXPECT_TRUE(collect_caller_rules(*this, *parse_options({{"coverage", "100"}})).empty());
}

}  // namespace
}  // namespace callheat
