// SPDX-License-Identifier: MIT
// The hooks of the probes in include/callheat/site-kinds.h. Indirect calls are counted exactly; the
// other sites run far more often for the work they do, so they are sampled in bursts.
//
// So that a profile does not depend on how threads interleave, each thread has its own predictor
// and records, and a unit with atomic counters stops sampling once there are threads.
#include "runtime/profile/library-calls.h"
#include "runtime/profile/value-table.h"

const char *callheat_is_single_threaded = "\1";

extern "C" {
alignas(64) std::uint64_t callheat_callers[callheat::caller_words];
}

namespace callheat {

// A model of a branch predictor: a site's latest outcomes select a guess at its next one.
struct predictor {
  static constexpr unsigned index_bits = 14;
  static constexpr unsigned value_history_length = 4;
  static constexpr unsigned branch_history_length = 8;
  std::uint16_t guesses[1U << index_bits];

  // The guess of a conditional branch is a two-bit counter, and that of any other site a value.
  template <bool IsConditional>
  bool is_mispredicted(id site, std::uint64_t &history, count_kind kind, std::uint64_t value) {
    const std::uint64_t previous = load(history);
    std::uint16_t &entry = guesses[spread_bits(site ^ previous) >> (64 - index_bits)];
    if constexpr (IsConditional) {
      const int counter = load(entry) % 4;
      store(entry, static_cast<std::uint16_t>(std::clamp(counter + (value ? 1 : -1), 0, 3)));
      store(history, (previous << 1 | value) % (1U << branch_history_length));
      return (counter >= 2) != (value != 0);
    }
    // Of an address, only the offset in its page is the same in every run.
    const std::uint16_t outcome =
        kind == count_kind::call_target ? value % page_bytes : spread_bits(value) >> 48;
    const bool is_wrong = load(entry) != outcome;
    store(entry, outcome);
    store(history, previous << 16 | outcome);
    return is_wrong;
  }
};

struct thread_state {
  std::uintptr_t thread_pointer;
  std::uint64_t index;  // From 1.
  std::uint64_t histories[1U << 12];
  predictor branches;
};

namespace {

predictor single_thread_branches;

// Thread-local storage would be allocated by malloc, or take a library's share of the static block.
// So a thread finds its state by its thread pointer.
std::uintptr_t get_thread_pointer() {
  return reinterpret_cast<std::uintptr_t>(__builtin_thread_pointer());
}

thread_state *&get_thread_slot(process_state &process, unsigned probe) {
  return process
      .thread_states[((spread_bits(get_thread_pointer()) >> 48) + probe) % max_thread_states];
}

// When the table is crowded, threads share a state. Null if memory has run out.
[[gnu::noinline]] thread_state *insert_thread_state(module_state &module) {
  constexpr unsigned max_probe_count = 4;
  thread_state *state = nullptr;
  for (unsigned probe = 0; probe < max_probe_count; probe++) {
    thread_state *&slot = get_thread_slot(*module.process, probe);
    if (!load(slot)) {
      auto *created = allocate_object<thread_state>(module);
      if (!created)
        return nullptr;
      created->thread_pointer = get_thread_pointer();
      created->index =
          add_atomically(module.process->thread_state_count, 1) % thread_index_mask + 1;
      replace_if_equal(slot, nullptr, created);
    }
    state = load(slot);
    if (state->thread_pointer == get_thread_pointer())
      break;
  }
  return state;
}

[[gnu::always_inline]] inline thread_state *find_thread_state() {
  if (!this_module)
    return nullptr;
  thread_state *state = load(get_thread_slot(*this_module->process, 0));
  return state && state->thread_pointer == get_thread_pointer() ? state
                                                                : insert_thread_state(*this_module);
}

enum class prediction : std::uint8_t { none, update_only, counted };

template <count_kind Kind, bool IsConditional>
[[gnu::noinline]] void count_in_thread(site_state &site, std::uint64_t value, std::uint64_t detail,
                                       std::uint64_t caller, std::uint32_t weight,
                                       prediction mode) {
  thread_state *thread = find_thread_state();
  if (!thread)
    return;
  std::uint64_t &history = thread->histories[(site.site >> 32) % std::size(thread->histories)];
  const bool is_wrong = mode != prediction::none && thread->branches.is_mispredicted<IsConditional>(
                                                        site.site, history, Kind, value);
  count_value<true>(site, {value, detail, caller + thread->index},
                    {Kind, is_wrong && mode == prediction::counted, weight});
}

template <count_kind Kind, bool IsConditional = false>
[[gnu::always_inline]] inline void count_execution(site_state &site, value_key key,
                                                   std::uint32_t weight, prediction mode) {
  if (!is_single_threaded())
    return count_in_thread<Kind, IsConditional>(site, key.value, key.detail, key.caller, weight,
                                                mode);
  const bool is_wrong =
      mode != prediction::none && single_thread_branches.is_mispredicted<IsConditional>(
                                      site.site, site.history, Kind, key.value);
  count_value<false>(site, key, {Kind, is_wrong && mode == prediction::counted, weight});
}

constexpr std::uint64_t exact_sample_count = 1U << 14;
constexpr std::uint64_t burst_sample_count = 64;
constexpr std::uint64_t sampling_period = 32;

bool is_sampling(const site_state &site) { return !site.is_atomic || is_single_threaded(); }

// Returns how many executions this sample stands for. Ends a burst by telling the site to skip; the
// jitter keeps bursts from synchronizing with the program's loops.
std::uint32_t take_sample(site_state &site) {
  if (!is_sampling(site))
    return 1;
  const std::uint64_t count = load(site.sample_count) + 1;
  store(site.sample_count, count);
  const bool ends_burst = count >= exact_sample_count && count % burst_sample_count == 0;
  store(site.skip, ends_burst ? burst_sample_count * (sampling_period - 1) - 128 +
                                    mix_hash(site.site, count) % 257
                              : 0);
  return count <= exact_sample_count ? 1 : sampling_period;
}

// Until a burst has refilled a history of this length, a wrong guess says nothing about the
// program.
prediction choose_prediction(const site_state &site, unsigned history_length) {
  const std::uint64_t count = load(site.sample_count);
  return count < exact_sample_count || count % burst_sample_count >= history_length ||
                 !is_sampling(site)
             ? prediction::counted
             : prediction::update_only;
}

}  // namespace
}  // namespace callheat

using namespace callheat;

extern "C" {

void callheat_probe_call(site_state *site, std::uintptr_t target, std::uintptr_t vptr,
                         std::uint64_t caller) {
  count_execution<count_kind::call_target>(*site, {target, vptr, caller}, 1, prediction::counted);
}

void callheat_probe_switch(site_state *site, std::uint64_t index) {
  const prediction mode = choose_prediction(*site, predictor::value_history_length);
  count_execution<count_kind::site_value>(*site, {index}, take_sample(*site), mode);
}

void callheat_probe_branch(site_state *site, std::uint64_t is_taken) {
  const prediction mode = choose_prediction(*site, predictor::branch_history_length);
  count_execution<count_kind::site_value, true>(*site, {is_taken}, take_sample(*site), mode);
}

void callheat_probe_library_call(site_state *site, std::uint64_t function, const char *first,
                                 std::uintptr_t second, std::size_t length) {
  const std::uint32_t weight = take_sample(*site);
  const auto callee = static_cast<library_function>(function);
  if (is_standard_function(callee))
    count_execution<count_kind::site_value>(
        *site, {measure_call_length(callee, first, second, length)}, weight, prediction::none);
}

void callheat_probe_cast(site_state *site, const std::uintptr_t *object) {
  count_execution<count_kind::call_target>(*site, {0, object ? *object : 0}, take_sample(*site),
                                           prediction::none);
}

// In place of libgcov's histogram of frequent values, which is a list in private memory.
void callheat_probe_top_value(site_state *site, std::uint64_t *histogram, std::uint64_t value) {
  const std::uint32_t weight = take_sample(*site);
  add_count(*histogram, weight);
  if (const module_state *module = this_module)
    count_execution<count_kind::gcov_top_value>(
        *site, {value, static_cast<std::uint64_t>(histogram - module->image.counters.data())},
        weight, prediction::none);
}
}
