// SPDX-License-Identifier: MIT
// The life of one module's profile: start, fork, gcov's dump and reset, and unloading.
#include "runtime/profile/sections.h"

// NOLINTBEGIN(bugprone-reserved-identifier): the C library's names.
extern "C" {
// pthread_atfork is in an archive, which libtool lists before this runtime.
[[gnu::weak]] int __register_atfork(void (*)(), void (*)(), void (*)(), void *);
[[gnu::weak, gnu::visibility("hidden")]] extern void *__dso_handle;
}
// NOLINTEND(bugprone-reserved-identifier)

namespace callheat {
namespace {

bool has_started;

template <class Visitor>
void visit_modules(Visitor visit) {
  for (module_state *module = load(this_module->process->modules); module; module = module->next)
    visit(*module);
}

// Makes each function record its next run as its first.
void clear_entry_states(const module_image &image) {
  for (entry_state &state : image.entries)
    if (load(state.is_registered)) {
      store(state.is_ordered, false);
      store(state.is_registered, false);
    }
}

void commit_module(module_state &module) {
  const file_view *view = load(module.file.view);
  if (!view || load(view->header->is_discarding))
    return;
  if (!module.is_closed)
    flush_counters(module);
  commit_counts(module);
  store(view->header->is_discarding, module.process->interest == region::left);
}

// Returns the state from an earlier load of this library if there is one, so that none leaks.
module_state *create_module_state(const process_survey &survey) {
  auto *process = survey.process
                      ? survey.process
                      : static_cast<process_state *>(map_anonymous(sizeof(process_state)));
  auto *module = static_cast<module_state *>(map_anonymous(sizeof(module_state)));
  if (!process || !module)
    return nullptr;
  module->process = process;
  module->image = describe_image(survey.module_path);
  module_state &attached = module->image.units.empty() ? *module : attach_counts_file(*module);
  if (&attached == module) {
    push_atomically(process->modules, module, &module_state::next);
  } else {
    call_kernel(SYS_munmap, module, sizeof *module);
    if (!survey.process)
      call_kernel(SYS_munmap, process, sizeof *process);
  }
  return &attached;
}

void start_module() {
  if (exchange_atomically(has_started, true))
    return;
  const process_survey survey = survey_process();
  module_state *module = create_module_state(survey);
  if (!module)
    return;
  process_state &process = *module->process;
  for (module_state *other = load(process.modules); other; other = other->next)
    if (other->is_closed)
      unregister_symbols(*other);
  if (const file_view *view = module->file.view; view && view->header->is_discarding)
    restore_counts(*module);  // It was unloaded after a region of interest.
  module->is_closed = false;
  find_library_functions(survey.libc_code);
  callheat_is_single_threaded = find_single_threaded_flag();
  clear_entry_states(module->image);
  store(this_module, module);
  // The file holds earlier runs too, which __gcov_reset must keep.
  if (process.calls_reset)
    commit_module(*module);
  else if ((process.calls_reset = module->image.calls_reset))
    visit_modules(commit_module);
}

// A child that cannot open a file of its own goes on counting in its parent's.
void start_child() {
  module_state &module = *this_module;
  process_state &process = *module.process;
  if (process.interest == region::left)  // As with libgcov, a child counts afresh.
    process.interest = region::entered;
  if (replace_counts_file(module) && process.calls_reset)
    commit_module(module);
  callheat_is_single_threaded = module.file.is_shared ? "" : find_single_threaded_flag();
  unbind_values(module);
  restart_heap_run(process);
}

// Before all of the program's constructors.
[[gnu::constructor(100)]] void initialize_module() {
  start_module();
  if (this_module && &__register_atfork)
    __register_atfork(nullptr, nullptr, start_child, &__dso_handle ? __dso_handle : nullptr);
}

// Other threads may still be counting, so all state stays in place.
[[gnu::destructor(100)]] void finalize_module() {
  if (!this_module)
    return;
  flush_heap_lifetimes(*this_module->process);
  flush_counters(*this_module);
  this_module->is_closed = true;
}

void call_libgcov(void (*libgcov_row::*function)()) {
  visit_modules([&](const module_state &module) {
    if (!module.is_closed && !module.image.libgcov_rows.empty())
      (module.image.libgcov_rows.front().*function)();
  });
}

// The parent's counts are not the child's to drop or commit.
bool is_owned(const module_state &module) { return !module.is_closed && !module.file.is_shared; }

}  // namespace

module_state *start_module_early() {
  if (is_libc_initialized())
    start_module();
  return load(this_module);
}

}  // namespace callheat

using namespace callheat;

// In place of __gcov_dump.
extern "C" void callheat_gcov_dump() {
  if (!this_module)
    return;
  process_state &process = *this_module->process;
  flush_heap_lifetimes(process);
  if (process.interest == region::entered)
    process.interest = region::left;
  visit_modules([](module_state &module) {
    if (is_owned(module))
      commit_module(module);
  });
  call_libgcov(&libgcov_row::dump);
}

// In place of __gcov_reset.
extern "C" void callheat_gcov_reset() {
  if (!this_module)
    return;
  process_state &process = *this_module->process;
  visit_modules([](module_state &module) {
    if (!is_owned(module))
      return;
    flush_counters(module);
    unbind_values(module);
    restore_counts(module);
    clear_entry_states(module.image);
  });
  restart_heap_run(process);
  process.interest = region::entered;
  call_libgcov(&libgcov_row::reset);
}
