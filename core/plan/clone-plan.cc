// A version of a function is the set of rules that are partly matched when it is entered. Following
// a call advances the rules that pass through it; a recursive call leaves them unchanged, which
// folds recursion. Versions are then merged as a finite automaton is minimized.
#include "core/plan/clone-plan.h"

#include "core/plan/cost-model.h"

#include <algorithm>
#include <expected>

namespace callheat {
namespace {

struct rule_position {
  std::size_t rule;
  std::size_t step;
  auto operator<=>(const rule_position &) const = default;
};

struct version_key {
  id function;
  std::set<rule_position> matches;  // Empty for the original.
  auto operator<=>(const version_key &) const = default;
};

struct candidate_choice {
  const clone_rule *completed_rule = nullptr;
  std::map<id, std::size_t> callees;  // To an index of `candidates`.
  std::uint64_t bytes = 0;
};

struct candidate {
  version_key key;
  std::map<std::uint32_t, candidate_choice> choices;
  id name = 0;  // Equal for equivalent candidates; 0 if equivalent to the original.
};

class version_builder {
public:
  version_builder(const program_profile &profile, const context_graph &graph,
                  const std::vector<clone_rule> &rules)
      : profile_(profile), graph_(graph), rules_(rules) {}

  // False if the clones of the first `rule_count` rules exceed `size_budget`. In a large cycle,
  // every rule is partly matched in every function, so a step limit keeps planning linear.
  bool build_versions(std::size_t rule_count, std::uint64_t size_budget) {
    remaining_steps_ = 200000 + 128 * rule_count + 16 * size_budget;
    for (std::size_t rule = 0; rule < rule_count; rule++)
      rules_by_first_function_[rules_[rule].chain.front().site.function].push_back({rule, 0});
    for (const auto &[function, positions] : rules_by_first_function_)
      find_or_add_candidate({function, {}});
    for (std::size_t next = 0; next < candidates.size(); next++)
      if (!expand_candidate(next))
        return false;
    if (!merge_equivalent_candidates())
      return false;
    std::set<std::pair<id, id>> clones;
    std::uint64_t size = 0;
    for (const candidate &version : candidates)
      if (version.name && clones.emplace(version.key.function, version.name).second)
        size += profile_.info(version.key.function).self.size;
    return size <= size_budget;
  }

  std::vector<candidate> candidates;

private:
  bool consume_steps(std::uint64_t count) {
    remaining_steps_ -= std::min(count, remaining_steps_);
    return remaining_steps_ > 0;
  }

  std::size_t find_or_add_candidate(const version_key &key) {
    const auto [found, added] = index_.try_emplace(key, candidates.size());
    if (added) {
      candidates.push_back({key, {}});
      find_or_add_candidate({key.function, {}});
    }
    return found->second;
  }

  const site_ref &get_site(const rule_position &match) const {
    return rules_[match.rule].chain[match.step].site;
  }

  bool expand_candidate(std::size_t index) {
    const version_key key = candidates[index].key;
    std::vector<rule_position> active = rules_by_first_function_[key.function];
    active.insert(active.end(), key.matches.begin(), key.matches.end());
    // Only a partly matched rule can pass through a recursive call.
    const std::size_t sites = key.matches.empty() ? 0 : profile_.info(key.function).sites.size();
    if (!consume_steps(active.size() + sites))
      return false;
    std::map<std::uint32_t, candidate_choice> choices;
    std::map<std::pair<std::uint32_t, id>, std::set<rule_position>> entered;
    for (const rule_position &match : active) {
      const site_ref &site = get_site(match);
      if (site.function != key.function)
        continue;
      choices[site.ordinal].bytes += rules_[match.rule].bytes;
      const rule_position next{match.rule, match.step + 1};
      if (next.step == rules_[match.rule].chain.size())
        choices[site.ordinal].completed_rule = &rules_[match.rule];
      else
        for (const id callee : get_entry_functions(site, next))
          entered[{site.ordinal, callee}].insert(next);
    }
    for (std::uint32_t ordinal = 0; ordinal < sites; ordinal++)
      for (const id callee : graph_.get_entry_functions({key.function, ordinal}, key.function)) {
        if (!consume_steps(key.matches.size()))
          return false;
        for (const rule_position &match : key.matches)
          if (rules_[match.rule].targets.empty())
            entered[{ordinal, callee}].insert(match);
      }
    for (const auto &[call, matches] : entered)
      if (profile_.info(call.second).cloneable)
        choices[call.first].callees[call.second] = find_or_add_candidate({call.second, matches});
    candidates[index].choices = std::move(choices);
    return true;
  }

  // The functions through which a call at `site` enters the cycle of the rule's next step.
  std::set<id> get_entry_functions(const site_ref &site, const rule_position &next) const {
    const id inner = get_site(next).function;
    return rules_[next.rule].targets.empty() ? graph_.get_entry_functions(site, inner)
                                             : std::set{inner};
  }

  // A hash of the candidate's choices, given the callees' current names.
  id hash_choices(const candidate &version) const {
    std::uint64_t hash = version.key.function;
    const auto add = [&](auto... value) { ((hash = hash_number(value, hash)), ...); };
    for (const auto &[ordinal, choice] : version.choices) {
      if (choice.completed_rule) {
        add(ordinal, static_cast<unsigned>(choice.completed_rule->hint));
        for (const auto &[target, share] : choice.completed_rule->targets)
          add(target, share);
      }
      for (const auto &[callee, index] : choice.callees)
        if (candidates[index].name)
          add(ordinal, callee, candidates[index].name);
    }
    return hash;
  }

  // Partition refinement: all candidates start as equivalent to their originals.
  bool merge_equivalent_candidates() {
    for (std::size_t class_count = 0; consume_steps(candidates.size());) {
      std::vector<id> hashes;
      for (const candidate &version : candidates)
        hashes.push_back(hash_number(version.name, hash_choices(version)));
      for (std::size_t index = 0; index < candidates.size(); index++) {
        const id original = hashes[index_.at({candidates[index].key.function, {}})];
        candidates[index].name = hashes[index] == original ? 0 : hashes[index];
      }
      const std::size_t new_class_count = std::set(hashes.begin(), hashes.end()).size();
      if (std::exchange(class_count, new_class_count) == new_class_count)
        return true;
    }
    return false;
  }

  const program_profile &profile_;
  const context_graph &graph_;
  const std::vector<clone_rule> &rules_;
  std::map<id, std::vector<rule_position>> rules_by_first_function_;
  std::map<version_key, std::size_t> index_;
  std::uint64_t remaining_steps_ = 0;
};

void store_versions(program_profile &profile, const std::vector<candidate> &candidates,
                    const std::vector<clone_rule> &rules) {
  std::map<id, std::map<id, function_version>> versions;
  for (const candidate &source : candidates) {
    function_version &version = versions[source.key.function]
                                    .try_emplace(source.name, function_version{source.name, 0, {}})
                                    .first->second;
    for (const rule_position &match : source.key.matches)
      version.share += rules[match.rule].chain[match.step].share;
    for (const auto &[ordinal, choice] : source.choices) {
      site_choice &stored = version.choices[ordinal];
      stored.bytes += choice.bytes;
      if (choice.completed_rule) {
        stored.hint = choice.completed_rule->hint;
        stored.targets = choice.completed_rule->targets;
      }
      for (const auto &[callee, index] : choice.callees)
        if (candidates[index].name)
          stored.callee_versions[callee] = candidates[index].name;
    }
  }
  // The shares count only allocations or indirect calls. The original keeps a minimum share,
  // because it may do most of its work for callers that make neither.
  constexpr double min_original_share = 0.125;
  for (auto &[function, by_name] : versions) {
    double cloned = 0;
    for (const auto &[name, version] : by_name)
      cloned += name ? version.share : 0;
    const double scale = std::min(1.0, (1 - min_original_share) / std::max(cloned, 1e-9));
    for (auto &[name, version] : by_name) {
      version.share = name ? version.share * scale : 1 - cloned * scale;
      profile.functions.at(function).counts.versions.push_back(std::move(version));
    }
  }
}

std::uint64_t compute_clone_size(const clone_rule &rule, const program_profile &profile) {
  std::uint64_t size = 1;
  for (std::size_t step = 1; step < rule.chain.size(); step++)
    size += profile.info(rule.chain[step].site.function).self.size;
  return size;
}

std::expected<void, refusal> check_rule(const clone_rule &rule, const program_profile &profile,
                                        const options &opts) {
  for (std::size_t step = 1; step < rule.chain.size(); step++)
    if (!profile.info(rule.chain[step].site.function).cloneable)
      return std::unexpected(refusal::not_cloneable);
  const double cost = static_cast<double>(compute_clone_size(rule, profile)) *
                      cost_model::cycles_per_instruction_cloned;
  if (rule.benefit_cycles < cost && !opts.aggressive)
    return std::unexpected(refusal::unprofitable);
  return {};
}

}  // namespace

void plan_clones(program_profile &profile, const context_graph &graph,
                 std::vector<clone_rule> rules, const options &opts) {
  const auto decline_rule = [&](const clone_rule &rule, refusal reason) {
    const site_ref &start = rule.chain.front().site;
    profile.functions.at(start.function)
        .counts.declined.push_back({start.ordinal, reason, rule.bytes});
  };
  std::vector<clone_rule> profitable;
  for (clone_rule &rule : rules) {
    if (const std::expected<void, refusal> checked = check_rule(rule, profile, opts))
      profitable.push_back(std::move(rule));
    else
      decline_rule(rule, checked.error());
  }
  const auto compute_benefit_per_instruction = [&](const clone_rule &rule) {
    return rule.benefit_cycles / static_cast<double>(compute_clone_size(rule, profile));
  };
  std::ranges::stable_sort(profitable, std::greater{}, compute_benefit_per_instruction);

  constexpr std::uint64_t small_program_size = 20000;
  std::uint64_t program_size = 0;
  for (const auto &[key, function] : profile.functions)
    program_size += function.info.self.size;
  const std::uint64_t budget =
      std::max(program_size, small_program_size) * opts.clone_growth_percent / 100;

  // Rules share clones, so their size is known only together. Drop the least profitable first.
  for (std::size_t rule_count = profitable.size();; rule_count = rule_count * 2 / 3) {
    version_builder builder(profile, graph, profitable);
    if (!builder.build_versions(rule_count, budget))
      continue;
    store_versions(profile, builder.candidates, profitable);
    for (; rule_count < profitable.size(); rule_count++)
      decline_rule(profitable[rule_count], refusal::over_budget);
    return;
  }
}

result<> plan_all_clones(program_profile &profile, const options &opts) {
  const context_graph graph = opts.heap ? build_context_graph(profile) : context_graph{};
  if (result<> verified = verify_context_graph(graph, profile); !verified)
    return verified;
  std::vector<clone_rule> rules = collect_heap_rules(graph, opts);
  if (opts.caller_clones && opts.promotes_calls())
    for (clone_rule &rule : collect_caller_rules(profile, opts))
      rules.push_back(std::move(rule));
  plan_clones(profile, graph, std::move(rules), opts);
  return {};
}

}  // namespace callheat
