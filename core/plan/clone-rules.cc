#include "core/plan/clone-rules.h"

#include "core/plan/cost-model.h"
#include "core/profile/prepared-profile.h"

#include <algorithm>

namespace callheat {
namespace {

// A chain has one temperature when that holds this share of its live bytes. A few cold
// blocks among hot ones cost little; hot blocks among cold ones defeat the hint.
constexpr double uniform_share = 0.95;
constexpr double cache_line_bytes = 64;

using context_group = std::vector<const heap_context *>;

class heap_rule_finder {
public:
  heap_rule_finder(const context_graph &graph, const options &opts) : opts_(opts) {
    context_group all;
    for (const heap_context &context : graph.contexts) {
      all.push_back(&context);
      for (const site_ref &site : context.chain)
        allocations_through_[site.function] += context.figures.allocations;
    }
    split_group(all, 0);
  }

  std::vector<clone_rule> rules;

private:
  // The contexts of `group` agree on their innermost `depth` sites; looks one call further out.
  void split_group(const context_group &group, std::size_t depth) {
    std::map<site_ref, context_group> by_site;
    for (const heap_context *context : group)
      if (depth < context->chain.size())
        by_site[context->chain.rbegin()[static_cast<long>(depth)]].push_back(context);
    for (const auto &[site, subgroup] : by_site)
      add_rule_or_split(subgroup, depth + 1);
  }

  void add_rule_or_split(const context_group &group, std::size_t depth) {
    std::map<temperature, double> live_bytes;
    heap_statistics sum;
    double total_live_bytes = 0;
    double cold_accesses = 0;
    for (const heap_context *context : group) {
      live_bytes[context->heat] += context->mean_live_bytes();
      total_live_bytes += context->mean_live_bytes();
      sum.allocations += context->figures.allocations;
      sum.bytes += context->figures.bytes;
      sum.accesses += context->figures.accesses;
      cold_accesses += context->heat == temperature::cold ? context->figures.accesses : 0;
    }
    const temperature heat = live_bytes[temperature::cold] > live_bytes[temperature::hot]
                                 ? temperature::cold
                                 : temperature::hot;
    if (live_bytes[heat] == 0 || live_bytes[heat] < static_cast<double>(opts_.heap_min_bytes))
      return;
    // Short-lived hot blocks hold few bytes, but must not be sent to cold memory.
    const bool includes_hot_blocks = heat == temperature::cold && cold_accesses * 2 < sum.accesses;
    if (live_bytes[heat] < total_live_bytes * uniform_share || includes_hot_blocks)
      return split_group(group, depth);

    clone_rule rule;
    const std::vector<site_ref> &chain = group.front()->chain;
    for (auto site = chain.end() - static_cast<long>(depth); site != chain.end(); ++site)
      rule.chain.push_back({*site, sum.allocations / allocations_through_[site->function]});
    rule.hint = heat;
    rule.bytes = static_cast<std::uint64_t>(std::min(sum.bytes, 1e18));
    // A lower bound: each cache line that is separated saves one miss.
    rule.benefit_cycles = live_bytes[heat] / cache_line_bytes * cost_model::cache_miss_cycles;
    rules.push_back(std::move(rule));
  }

  const options &opts_;
  std::map<id, double> allocations_through_;
};

using target_counts = std::map<id, std::uint64_t>;

// The cycles that guards cost for `calls`, if targets are tested in the order of `ranking`.
double estimate_guard_cycles(const target_counts &calls, const target_counts &ranking) {
  double cycles = 0;
  for (const auto &[target, count] : calls) {
    const auto own = ranking.find(target);
    const auto test_count = std::ranges::count_if(ranking, [&](const auto &other) {
      return own == ranking.end() || other.second >= own->second;
    });
    cycles +=
        static_cast<double>(count) * static_cast<double>(test_count) * cost_model::guard_cycles;
  }
  return cycles;
}

}  // namespace

std::vector<clone_rule> collect_heap_rules(const context_graph &graph, const options &opts) {
  return heap_rule_finder(graph, opts).rules;
}

std::vector<clone_rule> collect_caller_rules(const program_profile &profile, const options &opts) {
  // A smaller saving does not cover the clone's instruction cache misses.
  constexpr double min_cycles_saved_per_call = 0.4;
  std::vector<clone_rule> rules;
  for (const auto &[site, callers] : profile.targets_by_caller) {
    const std::map<std::uint32_t, site_profile> &sites =
        profile.functions.at(site.function).counts.sites;
    const site_profile &site_total = sites.at(site.ordinal);
    const std::uint64_t cutoff =
        std::max(site_total.get_cutoff(opts.coverage_percent), opts.min_count);
    target_counts all_targets;
    for (const target_count &target : site_total.targets)
      all_targets[target.function.key] = target.count;
    double function_calls = 0;
    for (const auto &[ordinal, other] : sites)
      if (is_indirect_call(profile.info({site.function, ordinal}).kind))
        function_calls += static_cast<double>(other.count);

    for (const auto &[caller, calls] : callers) {
      std::uint64_t count = 0;
      for (const auto &[target, call_count] : calls)
        count += call_count;
      if (site_total.count < cutoff || count < opts.min_count || count >= site_total.count ||
          caller.function == site.function || !profile.can_call(caller, site.function))
        continue;
      clone_rule rule;
      rule.chain = {{caller}, {site, static_cast<double>(count) / function_calls}};
      for (const auto &[target, call_count] : calls)
        if (const auto sixteenths =
                static_cast<std::uint32_t>((call_count * 16 + count / 2) / count))
          rule.targets[target] = sixteenths;
      rule.benefit_cycles =
          estimate_guard_cycles(calls, all_targets) - estimate_guard_cycles(calls, calls);
      if (!rule.targets.empty() &&
          rule.benefit_cycles >= static_cast<double>(count) * min_cycles_saved_per_call)
        rules.push_back(std::move(rule));
    }
  }
  return rules;
}

}  // namespace callheat
