#include "core/plan/context-graph.h"

#include "core/profile/heap-contexts.h"

#include <algorithm>

namespace callheat {
namespace {

// Outer frames past this many are dropped: a chain of clones that long would not pay.
constexpr std::size_t max_chain_length = 16;
// A context is hot or cold if its density is this far from the run's.
constexpr double density_ratio = 2;
constexpr double min_long_lifetime_share = 0.01;
// A larger block shares few cache lines with its neighbours, whatever they are.
constexpr double max_hinted_block_bytes = 2048;

double divide_or_zero(double dividend, double divisor) {
  return divisor > 0 ? dividend / divisor : 0;
}

// An indirect call has allocations if its target was malloc, calloc or realloc.
bool can_allocate(site_kind kind) {
  return kind == site_kind::allocation || kind == site_kind::indirect_call;
}

using adjacency = std::map<id, std::vector<id>>;

// Appends to `finished`, in postorder, the functions that `root` reaches and `seen` lacks.
void visit_postorder(id root, const adjacency &edges, std::set<id> &seen,
                     std::vector<id> &finished) {
  std::vector<std::pair<id, std::size_t>> stack;
  if (seen.insert(root).second)
    stack.emplace_back(root, 0);
  while (!stack.empty()) {
    auto &[function, next] = stack.back();
    const auto found = edges.find(function);
    if (found == edges.end() || next == found->second.size()) {
      finished.push_back(function);
      stack.pop_back();
    } else if (const id callee = found->second[next++]; seen.insert(callee).second) {
      stack.emplace_back(callee, 0);
    }
  }
}

// Kosaraju's strongly connected components.
std::unordered_map<id, id> find_cycles(const std::set<std::pair<site_ref, id>> &calls) {
  adjacency forward;
  adjacency backward;
  for (const auto &[site, callee] : calls) {
    forward[site.function].push_back(callee);
    backward[callee].push_back(site.function);
  }
  std::set<id> seen;
  std::vector<id> order;
  for (const auto &[function, edges] : forward)
    visit_postorder(function, forward, seen, order);
  seen.clear();
  std::unordered_map<id, id> cycles;
  for (auto root = order.rbegin(); root != order.rend(); ++root) {
    std::vector<id> members;
    visit_postorder(*root, backward, seen, members);
    for (const id member : members)
      cycles[member] = *root;
  }
  return cycles;
}

// A node of the profile's context tree, once its site is known.
struct frame {
  site_ref site;
  const heap_statistics *figures;
  const frame *caller = nullptr;  // Also null if the caller is not instrumented.
};

std::map<id, frame> link_frames(const program_profile &profile) {
  std::map<id, frame> frames;
  for (const auto &[name, entry] : profile.contexts)
    if (const auto site = profile.sites.find(entry.site); site != profile.sites.end())
      frames.emplace(name, frame{site->second, &entry.figures});
  for (auto &[name, inner] : frames)
    if (const auto outer = frames.find(profile.contexts.at(name).parent);
        outer != frames.end() && profile.can_call(outer->second.site, inner.site.function))
      inner.caller = &outer->second;
  return frames;
}

std::vector<site_ref> build_folded_chain(const frame &allocation, const context_graph &graph) {
  std::vector<site_ref> chain{allocation.site};
  // Bounded, as the parents in a forged profile can form a loop.
  const frame *inner = &allocation;
  for (int steps = 0; inner->caller && chain.size() < max_chain_length && steps < 1000; steps++) {
    if (!graph.is_in_same_cycle(inner->caller->site.function, inner->site.function))
      chain.push_back(inner->caller->site);
    inner = inner->caller;
  }
  std::ranges::reverse(chain);
  return chain;
}

// Short-lived blocks are always dense. In the run's mean, they would make all others cold.
void classify_contexts(std::vector<heap_context> &contexts) {
  const auto is_small = [](const heap_context &context) {
    return divide_or_zero(context.figures.bytes, context.figures.allocations) <=
           max_hinted_block_bytes;
  };
  heap_context run;
  for (const heap_context &context : contexts)
    if (is_small(context) && context.lifetime_share() >= min_long_lifetime_share) {
      run.figures.accesses += context.figures.accesses;
      run.figures.kilobyte_ticks += context.figures.kilobyte_ticks;
    }
  for (heap_context &context : contexts) {
    if (!is_small(context) || context.figures.kilobyte_ticks == 0)
      continue;
    if (context.density() > run.density() * density_ratio)
      context.heat = temperature::hot;
    else if (context.density() * density_ratio <= run.density() &&
             context.lifetime_share() >= min_long_lifetime_share)
      context.heat = temperature::cold;
  }
}

}  // namespace

double heap_context::mean_live_bytes() const {
  return divide_or_zero(figures.kilobyte_ticks * 1024, figures.run_ticks);
}

double heap_context::lifetime_share() const {
  return std::min(divide_or_zero(mean_live_bytes() * std::max(figures.runs, 1.0), figures.bytes),
                  1.0);
}

double heap_context::density() const {
  return divide_or_zero(figures.accesses, figures.kilobyte_ticks);
}

id context_graph::get_cycle(id function) const {
  const auto found = cycles.find(function);
  return found == cycles.end() ? function : found->second;
}

const std::set<id> &context_graph::get_entry_functions(const site_ref &site, id function) const {
  static const std::set<id> none;
  const auto found = callees.find({site, get_cycle(function)});
  return found == callees.end() ? none : found->second;
}

context_graph build_context_graph(const program_profile &profile) {
  const std::map<id, frame> frames = link_frames(profile);
  std::set<std::pair<site_ref, id>> calls;
  for (const auto &[name, inner] : frames)
    if (inner.caller)
      calls.emplace(inner.caller->site, inner.site.function);
  context_graph graph;
  graph.cycles = find_cycles(calls);
  for (const auto &[site, callee] : calls)
    graph.callees[{site, graph.get_cycle(callee)}].insert(callee);

  std::map<std::vector<site_ref>, heap_statistics> by_chain;
  for (const auto &[name, inner] : frames) {
    const heap_statistics &figures = *inner.figures;
    if (figures.allocations == 0 || !can_allocate(profile.info(inner.site).kind))
      continue;
    add_statistics(by_chain[build_folded_chain(inner, graph)], figures);
  }
  for (const auto &[chain, figures] : by_chain)
    graph.contexts.push_back({chain, figures});
  classify_contexts(graph.contexts);
  return graph;
}

result<> verify_context_graph(const context_graph &graph, const program_profile &profile) {
  for (const heap_context &context : graph.contexts) {
    const std::string location =
        " in a context of " + profile.info(context.chain.back().function).self.name;
    if (!can_allocate(profile.info(context.chain.back()).kind))
      return make_failure("the last site is not an allocation" + location);
    for (std::size_t step = 1; step < context.chain.size(); step++) {
      const id inner = context.chain[step].function;
      if (graph.is_in_same_cycle(context.chain[step - 1].function, inner))
        return make_failure("a recursive call was not folded" + location);
      if (graph.get_entry_functions(context.chain[step - 1], inner).empty())
        return make_failure("a call does not lead to the next frame" + location);
    }
  }
  return {};
}

const char *get_temperature_name(temperature heat) {
  return heat == temperature::hot ? "hot" : heat == temperature::cold ? "cold" : "neither";
}

}  // namespace callheat
