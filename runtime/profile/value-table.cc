// SPDX-License-Identifier: MIT
// The slow path of counting a value: naming its addresses, and binding it to a record.
#include "runtime/profile/value-table.h"

#include <utility>

namespace callheat {

struct symbol_node {
  symbol_node *children[4];
  std::uintptr_t address;
  std::uint64_t symbol;  // An id, plus `symbol_is_declared`; 0 if the address has no name yet.
  const module_state *module;
  symbol_node *next_in_module;
  value_node *calls;  // The values whose target this is.
};

namespace {

// Past the first limit a site no longer distinguishes callers; past the second, nor values.
constexpr std::uint64_t max_values_by_caller = 256;
constexpr std::uint64_t max_site_values = 1024;
constexpr std::uint64_t max_histogram_values = 256;

count_kind get_kind(const value_node &node) { return static_cast<count_kind>(node.site_key); }

std::uint64_t get_max_value_count(count_kind kind) {
  return kind == count_kind::gcov_top_value ? max_histogram_values : max_site_values;
}

symbol_node *find_symbol(module_state &module, std::uintptr_t address) {
  return module.process->symbols.insert_node(
      mix_hash(0, address), [&](const symbol_node &node) { return node.address == address; },
      [&] {
        auto *node = allocate_object<symbol_node>(module);
        if (node)
          node->address = address;
        return node;
      });
}

bool is_definition(std::uint64_t symbol) { return symbol && !(symbol & symbol_is_declared); }

bool has_final_ids(const value_node &node) {
  return !node.target || is_definition(load(node.target->symbol));
}

live_record *find_value_record(const value_node &node) {
  module_state &module = *node.module;
  record_key key{node.site_key, node.key.value, node.key.detail, node.key.caller};
  if (get_kind(node) == count_kind::call_target) {
    const std::uint64_t target = node.target ? load(node.target->symbol) : 0;
    const symbol_node *vtable = node.key.detail ? find_symbol(module, node.key.detail) : nullptr;
    if (target && (!is_definition(target) || load(node.target->module) != &module))
      key.key = make_key(key.key, count_kind::imported_target);
    key.value = target & id_mask;
    key.detail = vtable ? load(vtable->symbol) & id_mask : 0;
  }
  // Each run may bring new values, so the file has a limit of its own.
  if (live_record *record = find_record(module, key, 2 * get_max_value_count(get_kind(node))))
    return record;
  return get_kind(node) == count_kind::gcov_top_value
             ? &module.discarded_record
             : find_record(module, {node.site_key, 0, 0, key.caller & thread_index_mask},
                           UINT64_MAX);
}

void bind_value(value_node &node) {
  live_record *record = find_value_record(node);
  store(node.record, record);
  for (std::size_t index = 0; index < std::size(node.provisional_counts); index++)
    if (const std::uint64_t count = exchange_atomically(node.provisional_counts[index], 0)) {
      add_atomically(record->counts[index], count);
      if (live_record *provisional = load(node.provisional_record))
        add_atomically(provisional->counts[index], -count);
    }
}

value_node *insert_value(module_state &module, site_node &site, count_kind kind, value_key key) {
  return site.values.insert_node(
      key.compute_hash(), [&](const value_node &node) { return node.key == key; },
      [&]() -> value_node * {
        const bool has_target = kind == count_kind::call_target && key.value;
        symbol_node *target = has_target ? find_symbol(module, key.value) : nullptr;
        auto *node = has_target && !target ? nullptr : allocate_object<value_node>(module);
        if (!node)
          return nullptr;
        node->key = key;
        node->target = target;
        node->module = &module;
        node->site_key = make_key(site.site, kind);
        if (target)
          push_atomically(target->calls, node, &value_node::next_with_target);
        push_atomically(module.value_nodes, node, &value_node::next_in_module);
        if (!(key.caller & thread_index_mask))
          add_atomically(site.value_count, 1);
        return node;
      });
}

value_node *find_value(const site_node &site, value_key key) {
  return site.values.find_node(key.compute_hash(),
                               [&](const value_node &node) { return node.key == key; });
}

// Applies the limits on a site's values, which hold for all threads together.
value_node *admit_value(module_state &module, site_node &site, count_kind kind, value_key key) {
  if (value_node *known = find_value(site, key))
    return known;
  const std::uint64_t thread_index = key.caller & thread_index_mask;
  key.caller -= thread_index;
  const std::uint64_t value_count = load(site.value_count);
  if (key.caller && value_count >= max_values_by_caller && !find_value(site, key))
    key.caller = 0;
  if (value_count >= get_max_value_count(kind) && !find_value(site, key)) {
    if (kind == count_kind::gcov_top_value)
      return nullptr;
    key = {};
  }
  value_node *shared = insert_value(module, site, kind, key);
  key.caller += thread_index;
  return thread_index ? insert_value(module, site, kind, key) : shared;
}

site_node *find_site(module_state &module, id site) {
  return module.sites.insert_node(
      site, [&](const site_node &node) { return node.site == site; },
      [&] {
        auto *node = allocate_object<site_node>(module);
        if (node)
          node->site = site;
        return node;
      });
}

void unbind_value(value_node &node) {
  store(node.provisional_counts[0], 0);
  store(node.provisional_counts[1], 0);
  store(node.provisional_record, nullptr);
  store(node.record, nullptr);
}

// Lists refer to each other to any depth, so they are queued rather than visited recursively.
void register_symbol_list(module_state &module, symbol_list *list) {
  symbol_list *pending = nullptr;
  for (;;) {
    for (const symbol_item &item :
         std::span(reinterpret_cast<const symbol_item *>(list + 1), list->item_count)) {
      auto *inner = reinterpret_cast<symbol_list *>(item.address);
      if (item.symbol)
        register_symbol(module, item.symbol, item.address);
      else if (!exchange_atomically(inner->is_visited, true))
        inner->next_pending = std::exchange(pending, inner);
    }
    if (!pending)
      return;
    list = std::exchange(pending, pending->next_pending);
  }
}

}  // namespace

void count_unbound_value(site_state &site, std::uint64_t value, std::uint64_t detail,
                         std::uint64_t caller, value_sample sample) {
  module_state *module = this_module ? this_module : start_module_early();
  if (!module)
    return;
  if (!load(site.node))
    store(site.node, find_site(*module, site.site));
  site_node *values = load(site.node);
  value_node *node =
      values ? admit_value(*module, *values, sample.kind, {value, detail, caller}) : nullptr;
  if (!node)
    return;
  if (!load(node->record) && has_final_ids(*node))
    bind_value(*node);
  live_record *bound = load(node->record);
  if (!bound && !load(node->provisional_record))
    replace_if_equal(node->provisional_record, nullptr, find_value_record(*node));
  live_record *record = bound ? bound : load(node->provisional_record);
  if (!record)  // Another thread has called __gcov_reset.
    return;
  const std::uint64_t counts[] = {sample.weight, sample.is_mispredicted ? sample.weight : 0};
  for (std::size_t index = 0; index < std::size(counts) && counts[index]; index++) {
    add_count(record->counts[index], counts[index]);
    if (!bound)
      add_count(node->provisional_counts[index], counts[index]);
  }
  if (!bound && has_final_ids(*node))  // Another thread has registered the target meanwhile.
    bind_value(*node);
}

void register_symbol(module_state &module, std::uint64_t symbol, std::uintptr_t address) {
  symbol_node *node = address ? find_symbol(module, address) : nullptr;
  if (!node)
    return;
  if (!is_definition(symbol)) {
    replace_if_equal(node->symbol, 0, symbol);
  } else if (replace_if_equal(node->module, nullptr, &module)) {
    push_atomically(module.defined_symbols, node, &symbol_node::next_in_module);
    exchange_atomically(node->symbol, symbol);
    for (value_node *call = load(node->calls); call; call = call->next_with_target)
      if (load(call->provisional_record))
        bind_value(*call);
  }
}

void unregister_symbols(module_state &module) {
  for (symbol_node *node = exchange_atomically(module.defined_symbols, nullptr); node;) {
    symbol_node *next = node->next_in_module;
    store(node->symbol, 0);
    for (value_node *call = load(node->calls); call; call = call->next_with_target)
      unbind_value(*call);
    store(node->module, nullptr);
    node = next;
  }
}

void unbind_values(module_state &module) {
  for (value_node *node = load(module.value_nodes); node; node = node->next_in_module)
    unbind_value(*node);
}

}  // namespace callheat

using namespace callheat;

// Called when a function first runs. `time_counter`, `address` and `list` may be null.
extern "C" void callheat_record_entry(entry_state *state, std::uint64_t *time_counter, id function,
                                      std::uintptr_t address, symbol_list *list) {
  module_state *module = this_module;
  if (!module)
    return;
  register_symbol(*module, function, address);
  if (list)
    register_symbol_list(*module, list);
  if (time_counter && !exchange_atomically(state->is_ordered, true)) {
    // The order depends on scheduling once there are threads, so all later functions rank equal.
    std::uint64_t &count = module->process->first_run_count;
    const std::uint64_t position =
        add_atomically(count, load(*find_single_threaded_flag()) != 0) + 1;
    add_atomically(*time_counter, position << run_count_bits | 1);
  }
  store(state->is_registered, true);
}

// The same, for callers that declare it as accessing no memory.
extern "C" [[gnu::alias("callheat_record_entry")]] void
callheat_record_entry_novops(entry_state *, std::uint64_t *, id, std::uintptr_t, symbol_list *);
