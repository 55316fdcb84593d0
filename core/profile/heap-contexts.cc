#include "core/profile/heap-contexts.h"

namespace callheat {
namespace {

using named_context = std::pair<id, context_entry>;

double *find_statistic(heap_statistics &statistics, std::uint64_t number) {
  if (number <= UINT8_MAX)
    switch (static_cast<heap_statistic>(number)) {
    case heap_statistic::allocations:
      return &statistics.allocations;
    case heap_statistic::bytes:
      return &statistics.bytes;
    case heap_statistic::accesses:
      return &statistics.accesses;
    case heap_statistic::kilobyte_ticks:
      return &statistics.kilobyte_ticks;
    case heap_statistic::run_ticks:
      return &statistics.run_ticks;
    case heap_statistic::runs:
      return &statistics.runs;
    }
  return nullptr;
}

// Sorted by id.
std::vector<named_context> list_contexts(const count_table &entries) {
  std::vector<named_context> contexts;
  for (const count_entry &entry : entries) {
    if (get_count_owner(entry.kind()) != count_owner::context)
      continue;
    if (contexts.empty() || contexts.back().first != entry.owner())
      contexts.emplace_back(entry.owner(), context_entry{});
    context_entry &context = contexts.back().second;
    if (entry.kind() == count_kind::context) {
      context.site = entry.value;
      context.parent = entry.detail;
    } else if (double *statistic = find_statistic(context.figures, entry.value)) {
      *statistic = static_cast<double>(entry.count);
    }
  }
  return contexts;
}

}  // namespace

void add_statistics(heap_statistics &sum, const heap_statistics &addend) {
  sum.allocations += addend.allocations;
  sum.bytes += addend.bytes;
  sum.accesses += addend.accesses;
  sum.kilobyte_ticks += addend.kilobyte_ticks;
  sum.run_ticks = std::max(sum.run_ticks, addend.run_ticks);
  sum.runs = std::max(sum.runs, addend.runs);
}

std::map<id, context_entry> collect_contexts(const count_table &entries,
                                             std::size_t max_chained_count) {
  const std::vector<named_context> all = list_contexts(entries);
  std::vector<const named_context *> allocating;
  for (const named_context &context : all)
    if (context.second.figures.allocations > 0)
      allocating.push_back(&context);
  if (allocating.size() <= max_chained_count)
    return {all.begin(), all.end()};

  std::ranges::stable_sort(allocating, std::greater{}, [](const named_context *context) {
    return context->second.figures.kilobyte_ticks;
  });
  std::map<id, context_entry> kept;
  for (std::size_t rank = 0; rank < allocating.size(); rank++) {
    const auto &[name, context] = *allocating[rank];
    if (rank >= max_chained_count) {
      // No context of a profile has an id whose low byte is set.
      context_entry &sum = kept[context.site | 1];
      sum.site = context.site;
      add_statistics(sum.figures, context.figures);
      continue;
    }
    kept[name] = context;
    for (id parent = context.parent;;) {
      const auto outer = std::ranges::lower_bound(all, parent, {}, &named_context::first);
      if (outer == all.end() || outer->first != parent ||
          !kept.try_emplace(parent, outer->second.site, outer->second.parent).second)
        break;
      parent = outer->second.parent;
    }
  }
  return kept;
}

}  // namespace callheat
