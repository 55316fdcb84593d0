// SPDX-License-Identifier: MIT
#include "runtime/heap/thread-heap.h"

#include "runtime/heap/page-pool.h"

#include <algorithm>
#include <cstdlib>
#include <mutex>
#include <unistd.h>

namespace callheat {
namespace {

page placeholder_page;
std::atomic<std::size_t> current_page_count;

[[noreturn]] void report_double_free() {
  static constexpr char message[] = "free(): double free detected\n";
  invoke_system_call(SYS_write, STDERR_FILENO, reinterpret_cast<std::uintptr_t>(message),
                     sizeof message - 1);
  std::abort();
}

std::uint32_t get_remote_count(const page &source) {
  return source.remote.load(std::memory_order_acquire).block_count;
}

// Moves the bias into the countdown, which then counts every block in use and `extra` more.
void reset_countdown(page &target, std::int32_t extra) {
  store(target.countdown, target.get_used_count() + extra);
  store(target.countdown_bias, 0);
}

bool push_remote_block(page &source, remote_list &expected, free_block *block) {
  const auto offset =
      static_cast<std::uint32_t>(reinterpret_cast<std::uintptr_t>(block) % heap_page_bytes);
  block->next = source.get_remote_head(expected);
  if (block->next == block)
    report_double_free();
  return source.remote.compare_exchange_weak(expected, {offset, expected.block_count + 1},
                                             std::memory_order_acq_rel);
}

}  // namespace

void thread_heap::initialize() { std::ranges::fill(current_pages_, &placeholder_page); }

// At the tail: the longer a page waits, the more of its blocks are free.
void thread_heap::add_available_page(page &target) {
  target.state = page_state::available;
  page *&head = available_pages_[target.bin];
  if (!head)
    head = target.previous = &target;
  target.next = head;
  target.previous = head->previous;
  target.previous->next = &target;
  head->previous = &target;
}

void thread_heap::remove_available_page(page &target) {
  target.previous->next = target.next;
  target.next->previous = target.previous;
  if (page *&head = available_pages_[target.bin]; head == &target)
    head = target.next == &target ? nullptr : target.next;
}

// A thread that is releasing a block of `source` still counts as its user, so cannot race with
// this.
bool thread_heap::release_page_if_empty(page &source) {
  if (source.get_used_count() != get_remote_count(source))
    return false;
  if (source.state == page_state::available)
    remove_available_page(source);
  release_page(source);
  return true;
}

void thread_heap::activate_page(page &target) {
  reset_countdown(target, 1);
  target.state = page_state::current;
  current_pages_[target.bin] = &target;
}

void thread_heap::retire_current_page(unsigned bin) {
  page &source = *current_pages_[bin];
  current_pages_[bin] = &placeholder_page;
  reset_countdown(source, -1);
  if (release_page_if_empty(source))
    return;
  if (source.free_list || source.unlinked_mask ||
      get_remote_count(source) >= source.reuse_threshold)
    return add_available_page(source);
  source.state = page_state::full;
  const std::int32_t used_count = source.countdown;
  store(source.countdown, std::min<std::int32_t>(used_count, source.reuse_threshold));
  store(source.countdown_bias, used_count - source.countdown);
}

void *thread_heap::allocate_slowly(unsigned bin) {
  while (!current_pages_[bin]->refill_free_list()) {
    const std::lock_guard lock(mutex_);
    const bool is_first = current_pages_[bin] == &placeholder_page;
    if (is_first)
      current_page_count.fetch_add(1, std::memory_order_relaxed);
    else
      retire_current_page(bin);
    if (page *available = available_pages_[bin]) {
      remove_available_page(*available);
      activate_page(*available);
    } else if (page *unused = acquire_page(current_page_count.load(std::memory_order_relaxed))) {
      unused->initialize(this, bin, is_first);
      activate_page(*unused);
    } else {
      current_page_count.fetch_sub(1, std::memory_order_relaxed);
      return nullptr;
    }
  }
  return try_allocate(bin);
}

void thread_heap::release_last_counted_block(page &source, free_block *block) {
  const std::lock_guard lock(mutex_);
  if (source.free_list == block || source.state == page_state::current)
    report_double_free();
  block->next = source.free_list;
  source.free_list = block;
  reset_countdown(source, -1);
  if (!release_page_if_empty(source) && source.state == page_state::full)
    add_available_page(source);
}

void thread_heap::release_remotely(page &source, free_block *block) {
  // Once the block is in the list, `source` may be reused at any time. So a push that can change
  // the page's state takes the mutex first.
  remote_list list = source.remote.load(std::memory_order_acquire);
  while (list.block_count + 1 != source.reuse_threshold &&
         list.block_count + 1 != source.get_used_count())
    if (push_remote_block(source, list, block))
      return;
  if (is_inconsistent_)
    return;
  const std::lock_guard lock(mutex_);
  while (!push_remote_block(source, list, block)) {
  }
  if (source.state != page_state::current && !release_page_if_empty(source) &&
      source.state == page_state::full)
    add_available_page(source);
}

void thread_heap::release_slowly(page &source, void *block) {
  if (source.owner == this)
    release_last_counted_block(source, static_cast<free_block *>(block));
  else
    static_cast<thread_heap *>(source.owner)
        ->release_remotely(source, static_cast<free_block *>(block));
}

void thread_heap::retire_pages() {
  const std::lock_guard lock(mutex_);
  for (unsigned bin = 0; bin < bin_count; bin++)
    if (current_pages_[bin] != &placeholder_page) {
      retire_current_page(bin);
      current_page_count.fetch_sub(1, std::memory_order_relaxed);
    }
}

void thread_heap::trim(bool is_owner) {
  if (is_inconsistent_)
    return;
  const std::lock_guard lock(mutex_);
  for (page *head : available_pages_)
    for (page *next = head, *last = head ? head->previous : nullptr; next;) {
      page &source = *next;
      next = &source == last ? nullptr : source.next;
      if (release_page_if_empty(source) || !(is_owner || is_idle_))
        continue;
      reset_countdown(source, 0);
      source.discard_free_memory();
      // Another thread may have released the last block meanwhile, without the mutex.
      release_page_if_empty(source);
    }
}

void thread_heap::set_idle(bool is_idle) {
  const std::lock_guard lock(mutex_);
  is_idle_ = is_idle;
}

// An owner that was interrupted outside the mutex loses at most the block that it was working on.
bool thread_heap::recover_after_fork(bool is_owner) {
  is_inconsistent_ |= mutex_.reset_after_fork();
  is_idle_ = !is_owner;
  return !is_inconsistent_;
}

}  // namespace callheat
