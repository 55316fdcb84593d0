// Builds heap profiles from call chains, for the tests of the context graph and the clone plan.
#pragma once

#include "core/plan/clone-plan.h"

namespace callheat {

// A function is a letter. Its site N calls the Nth letter, and its last site allocates.
class made_profile : public program_profile {
public:
  static constexpr std::uint32_t allocation_ordinal = 26;

  static id key(char function) { return compute_name_id({&function, 1}); }
  static site_ref call(char from, char to) {
    return {key(from), static_cast<std::uint32_t>(to - 'a')};
  }
  static site_ref allocation(char function) { return {key(function), allocation_ordinal}; }

  // Ten megabytes in small blocks that live for the whole run, allocated by the chain's last.
  void allocate(const std::string &chain, temperature heat) {
    id parent = 0;
    for (std::size_t step = 0; step < chain.size(); step++) {
      define(chain[step]);
      const site_ref site = site_at(chain, step);
      const id site_key = compute_site_id(site.function, site.ordinal);
      const id context = hash_number(site_key, parent);
      contexts.try_emplace(context, context_entry{site_key, parent, {}});
      parent = context;
    }
    const double accesses = heat == temperature::hot ? 1e9 : 0;
    contexts[parent].figures = {163840, 10485760, accesses, 10240 * 1000, 1000, 1};
  }

  function_profile &counts(char function) { return functions.at(key(function)).counts; }
  std::size_t clones_of(char function) {
    return std::max<std::size_t>(counts(function).versions.size(), 1) - 1;
  }

  // Follows the chain through the planned versions, as the program would.
  temperature hint_for(const std::string &chain) {
    id version = 0;
    for (std::size_t step = 0; step + 1 < chain.size(); step++)
      version = choice_at(site_at(chain, step), version).callee_versions[key(chain[step + 1])];
    return choice_at(allocation(chain.back()), version).hint;
  }

  void define(char name) {
    trained_function function;
    function.info.self = {key(name), {name}, linkage::global, {}, 10};
    function.info.names = {key(name)};
    function.info.cloneable = true;
    for (char callee = 'a'; callee <= 'z'; callee++)
      function.info.sites.push_back({site_kind::direct_call, key(callee)});
    function.info.sites.push_back({site_kind::allocation});
    for (std::uint32_t ordinal = 0; ordinal <= allocation_ordinal; ordinal++)
      sites[compute_site_id(key(name), ordinal)] = {key(name), ordinal};
    functions.try_emplace(key(name), function);
  }

private:
  static site_ref site_at(const std::string &chain, std::size_t step) {
    return step + 1 < chain.size() ? call(chain[step], chain[step + 1]) : allocation(chain[step]);
  }

  site_choice choice_at(const site_ref &site, id name) {
    for (function_version version : functions.at(site.function).counts.versions)
      if (version.name == name)
        return version.choices[site.ordinal];
    if (name)
      throw std::logic_error("a call leads to a version that was not planned");
    return {};
  }
};

}  // namespace callheat
