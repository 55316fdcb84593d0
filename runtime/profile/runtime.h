// SPDX-License-Identifier: MIT
// The parts of the training runtime. Every executable and shared library (a "module") links a
// hidden copy, so that it needs no further library at run time. The copies find each other when
// they start, and share one process_state. Nothing here takes a lock or frees memory.
#pragma once

#include "callheat/hooks.h"
#include "callheat/live-format.h"
#include "runtime/profile/arena.h"
#include "runtime/profile/hash-trie.h"

#include <climits>
#include <span>

// Points to a nonzero byte while no other thread or process counts in this module's file.
extern "C" const char *callheat_is_single_threaded;

namespace callheat {

// What the linker has gathered for one module. Valid while the module is loaded.
struct module_image {
  std::span<const unit_row> units;
  std::span<const counter_row> counter_rows;
  std::span<std::uint64_t> counters;
  std::span<entry_state> entries;
  std::span<const libgcov_row> libgcov_rows;
  bool can_map_counters;  // Whether `counters` shares its pages with nothing else.
  bool calls_reset;
  bool customizes_printf;
  const char *path;  // Empty for the executable.
};

// One mapping of the whole counts file. A grown file gets a new one, and the old ones stay valid.
struct file_view {
  live_header *header;
  live_record *records;
  std::uint64_t record_capacity;
  std::size_t size;
  file_view *previous;
};

using path_text = fixed_text<PATH_MAX>;
using file_name = fixed_text<96>;

struct counts_file {
  file_view *view;           // Null if the module has no file.
  file_view *retired_views;  // Those of the parent process, now anonymous memory.
  live_layout layout;
  std::uint64_t inode;
  bool is_counting_in_file;  // Else the module's counters are private, and are flushed to the file.
  bool is_shared;            // With the parent process.
  bool is_full;
  file_name name;
};

struct record_group;
struct symbol_node;
struct value_node;
struct heap_state;
struct process_state;

struct module_state {
  module_state *next;
  process_state *process;
  module_image image;
  bool is_closed;  // Its destructor has run, so it may be unloaded.
  counts_file file;
  hash_trie<record_group> record_groups;
  std::uint64_t indexed_record_count;
  live_record discarded_record;  // Takes the counts that the file has no room for.
  hash_trie<site_node> sites;
  value_node *value_nodes;
  symbol_node *defined_symbols;
  path_text directory;  // Absolute.
};

// The program's region of interest runs from __gcov_reset to __gcov_dump.
enum class region : std::uint8_t { whole_run, entered, left };

struct thread_state;
constexpr unsigned max_thread_states = 64;

struct process_state {
  arena memory;
  module_state *modules;
  hash_trie<symbol_node> symbols;
  heap_state *heap;
  std::uint64_t first_run_count;
  region interest;
  bool calls_reset;
  bool has_reported_loss;
  std::uint64_t thread_state_count;
  thread_state *thread_states[max_thread_states];
};

// Null until this module has started.
extern module_state *this_module;

// module.cc: starts this module ahead of its constructor if the C library is ready. May be null.
module_state *start_module_early();

// process.cc
struct process_survey {
  process_state *process;  // That of another module, if one has started.
  const char *module_path;
  std::span<const char> libc_code;  // Empty unless the C library is a shared one.
};
process_survey survey_process();
bool is_libc_initialized();
const char *find_single_threaded_flag();
// Null if the variable is unset or empty, or the program runs with raised privileges.
const char *get_environment_variable(const char *name);
// Differs between processes, also between those with the same process id.
std::uint64_t get_process_token();

// profile-directory.cc. Functions that return `long` return 0 or a negative errno value.
void find_profile_directory(const module_image &, path_text &directory);
long create_profile_directory(const module_image &, const path_text &directory);
// Starts the name of a file in counts/ that belongs to the module.
file_name make_counts_name(const module_image &);
file_name make_draft_name();
long check_file_size(std::uint64_t size);
void report_lost_counts(module_state &, long error);
void report_damaged_file(const path_text &directory, const file_name &, const file_name &moved_to);

// counts-file.cc
// Gives `module` a file that no other process counts in. If this process has loaded and unloaded
// the module before, returns the state from then instead, with its file. Reports any failure.
module_state &attach_counts_file(module_state &module);
// In the child of a fork. Returns whether the module has a new file.
bool replace_counts_file(module_state &);
// A view in which `record_count` records fit, or null.
const file_view *reserve_records(module_state &, std::uint64_t record_count);
// Adds private counters to those in the file.
void flush_counters(module_state &);

// records.cc
// Finds or appends a record. Returns null rather than give one id more than `max_count` records of
// a kind and thread.
live_record *find_record(module_state &, const record_key &, std::uint64_t max_count);
void forget_records(module_state &);
// Makes the current counts those that restore_counts returns to.
void commit_counts(module_state &);
void restore_counts(module_state &);

// value-table.cc
// Gives the function or vtable at `address` the id `symbol`.
void register_symbol(module_state &, std::uint64_t symbol, std::uintptr_t address);
// For a module that was unloaded, as its addresses may be reused.
void unregister_symbols(module_state &);
// Makes each value look up its record again.
void unbind_values(module_state &);

// site-hooks.cc
void find_library_functions(std::span<const char> libc_code);

// heap-contexts.cc
// Adds the lifetimes of the live blocks, up to now, to the records.
void flush_heap_lifetimes(process_state &);
// Starts a new run, in which each context looks up its records again.
void restart_heap_run(process_state &);

inline bool is_single_threaded() { return load(*callheat_is_single_threaded); }

inline void add_count(std::uint64_t &count, std::uint64_t amount) {
  if (is_single_threaded())
    bump(count, amount);
  else
    add_atomically(count, amount);
}

// Null, with a report, if memory has run out.
template <class T>
T *allocate_object(module_state &module) {
  T *object = module.process->memory.allocate<T>();
  if (!object)
    report_lost_counts(module, -ENOMEM);
  return object;
}

}  // namespace callheat
