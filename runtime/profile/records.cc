// SPDX-License-Identifier: MIT
// The records of the counts file. The file holds only an array of them; each process builds its own
// index, so that it follows no pointer that the file supplies.
#include "runtime/profile/runtime.h"

namespace callheat {

struct record_node {
  record_node *children[4];
  live_record *record;
};

// The records of one id, kind and thread.
struct record_group {
  record_group *children[4];
  std::uint64_t key;
  std::uint64_t thread_index;
  std::uint64_t record_count;
  hash_trie<record_node> records;
};

namespace {

record_group *find_group(module_state &module, const record_key &key) {
  const std::uint64_t thread_index = key.caller & thread_index_mask;
  return module.record_groups.insert_node(
      mix_hash(key.key, thread_index << 8),
      [&](const record_group &group) {
        return group.key == key.key && group.thread_index == thread_index;
      },
      [&] {
        auto *group = allocate_object<record_group>(module);
        if (group)
          *group = {{}, key.key, thread_index};
        return group;
      });
}

// Returns the group's record for `key`; if it has none, the result of `get_record`.
template <class Getter>
live_record *index_record(module_state &module, record_group &group, const record_key &key,
                          Getter get_record) {
  const record_node *found = group.records.insert_node(
      mix_hash(mix_hash(mix_hash(0, key.value), key.detail), key.caller),
      [&](const record_node &node) { return key == *node.record; },
      [&]() -> record_node * {
        live_record *record = get_record();
        auto *node = record ? allocate_object<record_node>(module) : nullptr;
        if (node) {
          node->record = record;
          add_atomically(group.record_count, 1);
        }
        return node;
      });
  return found ? found->record : nullptr;
}

std::span<live_record> get_records(const file_view &view) {
  return {view.records, std::min(load(view.header->record_count), view.record_capacity)};
}

// Indexes the records of earlier runs, and of processes that share the file.
void update_index(module_state &module, const file_view &view) {
  const std::span<live_record> records = get_records(view);
  for (std::size_t index = load(module.indexed_record_count); index < records.size(); index++) {
    if (load(records[index].key))
      if (record_group *group = find_group(module, records[index]))
        index_record(module, *group, records[index], [&] { return &records[index]; });
    store(module.indexed_record_count, index + 1);
  }
}

live_record *append_record(module_state &module, const record_key &key) {
  for (;;) {
    const std::uint64_t index = load(load(module.file.view)->header->record_count);
    const file_view *view = reserve_records(module, index + 1);
    if (!view)
      return nullptr;
    if (!replace_if_equal(view->header->record_count, index, index + 1))
      continue;
    live_record &record = view->records[index];
    record.value = key.value;
    record.detail = key.detail;
    record.caller = key.caller;
    store(record.key, key.key);
    return &record;
  }
}

// Calls `visit` with each count in the file and its committed value.
template <class Visitor>
void visit_counts(const module_state &module, const file_view &view, Visitor visit) {
  const live_layout &layout = module.file.layout;
  auto *committed = reinterpret_cast<std::uint64_t *>(reinterpret_cast<char *>(view.header) +
                                                      layout.get_committed_offset());
  const std::size_t counter_count = layout.counter_bytes / sizeof *committed;
  for (std::size_t index = 0; index < counter_count; index++)
    visit(committed[counter_count + index], committed[index]);
  for (live_record &record : get_records(view))
    for (std::size_t index = 0; index < std::size(record.counts); index++)
      visit(record.counts[index], record.committed[index]);
}

// Leaves a page clean if it does not change.
void copy_if_different(const std::uint64_t &source, std::uint64_t &destination) {
  if (const std::uint64_t value = load(source); value != load(destination))
    store(destination, value);
}

}  // namespace

live_record *find_record(module_state &module, const record_key &key, std::uint64_t max_count) {
  const file_view *view = load(module.file.view);
  if (!view)
    return &module.discarded_record;
  update_index(module, *view);
  record_group *group = find_group(module, key);
  if (!group)
    return &module.discarded_record;
  bool is_over_limit = false;
  live_record *record = index_record(module, *group, key, [&] {
    is_over_limit = load(group->record_count) >= max_count;
    return is_over_limit ? nullptr : append_record(module, key);
  });
  return record || is_over_limit ? record : &module.discarded_record;
}

void forget_records(module_state &module) {
  module.record_groups = {};
  module.indexed_record_count = 0;
}

void commit_counts(module_state &module) {
  if (const file_view *view = load(module.file.view))
    visit_counts(module, *view, copy_if_different);
}

void restore_counts(module_state &module) {
  const file_view *view = load(module.file.view);
  if (!view)
    return;
  visit_counts(module, *view, [](std::uint64_t &count, const std::uint64_t &committed) {
    copy_if_different(committed, count);
  });
  store(view->header->is_discarding, false);
}

}  // namespace callheat
