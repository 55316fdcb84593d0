// SPDX-License-Identifier: MIT
// The tree of calling contexts, and its records.
//
// A call clears the low bits of its shadow frame, so a frame that still has them set, and all
// frames below it, are unchanged since the last allocation. An allocation thus costs a lookup for
// each new frame, at any depth.
#include "runtime/profile/heap-state.h"

namespace callheat {
namespace {

// Beyond this, a new context is recorded without its callers.
constexpr std::uint64_t max_chained_context_count = 1U << 20;

context_node *create_context(heap_state &heap, module_state &module, context_node &parent,
                             std::uint64_t site) {
  const std::uint64_t index = add_atomically(heap.context_count, 1) + 1;
  if (index >= max_context_count || !get_or_create(heap.blocks[index / contexts_per_block]))
    return nullptr;
  context_node &node = heap.get_context(index);
  node.site = site;
  node.context = index;
  node.parent = &parent;
  node.module = &module;
  node.name = mix_hash(mix_hash(parent.name, 1), site) & id_mask;
  for (const context_node *outer = &parent; outer; outer = outer->parent)
    if (outer->site == site)
      node.context = outer->context;
  return &node;
}

[[gnu::noinline]] const context_node *insert_context(heap_state &heap, module_state &module,
                                                     context_node &caller, std::uint64_t site) {
  context_node &parent = load(heap.context_count) < max_chained_context_count ? caller : heap.root;
  return parent.callees.insert_node(
      site, [&](const context_node &node) { return node.site == site; },
      [&] { return create_context(heap, module, parent, site); });
}

std::uint32_t find_callee_context(heap_state &heap, module_state &module, std::uint32_t context,
                                  std::uint64_t site) {
  context_node &caller = context ? heap.get_context(context) : heap.root;
  const context_node *callee =
      caller.callees.find_node(site, [&](const context_node &node) { return node.site == site; });
  callee = callee ? callee : insert_context(heap, module, caller, site);
  return callee ? callee->context : 0;
}

}  // namespace

std::uint32_t find_current_context(heap_state &heap, module_state &module, shadow_stack &stack) {
  const std::uint64_t depth = stack.depth;
  const auto get_frame = [&](std::uint64_t level) -> std::uint64_t & {
    return stack.frames[level % shadow_frames];
  };
  const std::uint64_t lowest = depth > shadow_frames ? depth - shadow_frames : 0;
  std::uint64_t level = depth;
  std::uint32_t context = 0;
  while (level > lowest && !(context = get_frame(level - 1) & ~frame_site_mask))
    level--;
  for (; level < depth; level++) {
    context = find_callee_context(heap, module, context, get_frame(level) & frame_site_mask);
    if (!context)
      break;
    get_frame(level) = (get_frame(level) & frame_site_mask) | context;
  }
  return context;
}

void bind_context(heap_state &heap, context_node &node) {
  const std::uint32_t run = heap.get_run();
  const auto find_statistics = [&](heap_statistic first) {
    return find_record(
        *node.module,
        {make_key(node.name, count_kind::context_figure), static_cast<std::uint64_t>(first)},
        UINT64_MAX);
  };
  store(node.records.allocations_and_bytes, find_statistics(heap_statistic::allocations));
  store(node.records.accesses_and_kilobyte_ticks, find_statistics(heap_statistic::accesses));
  store(node.records.run_ticks_and_runs, find_statistics(heap_statistic::run_ticks));
  if (exchange_atomically(node.bound_run, run) == run)
    return;
  store(node.updated_tick, load(heap.start_tick));
  const std::uint64_t now = load(heap.tick);
  store(node.flushed_tick, now);
  add_count(node.records.run_ticks_and_runs->counts[0], now - std::min(now, load(heap.start_tick)));
  add_count(node.records.run_ticks_and_runs->counts[1], 1);
  for (context_node *outer = &node;
       outer->parent && exchange_atomically(outer->linked_run, run) != run; outer = outer->parent) {
    const record_key link{make_key(outer->name, count_kind::context), outer->site,
                          outer->parent->name};
    add_count(find_record(*outer->module, link, UINT64_MAX)->counts[0], 1);
  }
}

// Also runs whenever the run has grown by an eighth, so a sudden end loses at most that of the
// lifetimes.
void flush_heap_lifetimes(process_state &process) {
  heap_state *heap = load(process.heap);
  const std::uint64_t now = heap ? load(heap->tick) : 0;
  if (!heap || exchange_atomically(heap->flushed_tick, now) == now)
    return;
  const std::uint64_t count = std::min(load(heap->context_count), max_context_count - 1);
  store(heap->next_flush_tick,
        now + (now - std::min(now, load(heap->start_tick))) / 8 + 16 * count);
  for (std::uint32_t index = 1; index <= count; index++) {
    if (!load(heap->blocks[index / contexts_per_block]))
      continue;
    context_node &node = heap->get_context(index);
    if (load(node.bound_run) != heap->get_run() && !load(node.live_bytes))
      continue;
    advance_lifetime(*heap, node, 0);
    const std::uint64_t flushed = exchange_atomically(node.flushed_tick, now);
    add_count(node.records.run_ticks_and_runs->counts[0], now - std::min(now, flushed));
  }
}

void restart_heap_run(process_state &process) {
  if (heap_state *heap = load(process.heap)) {
    const std::uint64_t now = load(heap->tick);
    for (std::uint64_t *tick : {&heap->start_tick, &heap->flushed_tick, &heap->next_flush_tick})
      store(*tick, now);
    add_atomically(heap->previous_run_count, 1);
  }
}

}  // namespace callheat
