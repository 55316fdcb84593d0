// SPDX-License-Identifier: MIT
// The pages that one thread owns.
//
// The owner allocates from each bin's current page, and releases to any of its pages, without
// synchronization. Other threads push onto a page's atomic `remote` list. Every change of a page's
// state holds the heap's mutex, so any thread can list a full page or give up an empty one.
#pragma once

#include "runtime/heap/mutex.h"
#include "runtime/heap/page.h"

namespace callheat {

class thread_heap {
public:
  // Gives every bin a current page that has no free blocks.
  void initialize();

  // Null if the bin's current page has an empty free list.
  void *try_allocate(std::size_t bin) {
    page *source = current_pages_[bin];
    free_block *block = source->free_list;
    if (block) [[likely]] {
      source->free_list = block->next;
      source->countdown++;
    }
    return block;
  }

  // False if this heap does not own `source`, or if the release needs `release_slowly`.
  bool try_release(page &source, void *pointer) {
    auto *block = static_cast<free_block *>(pointer);
    if (source.owner != this) [[unlikely]]
      return false;
    const std::int32_t countdown = source.countdown - 1;
    if (countdown == 0 || source.free_list == block) [[unlikely]]
      return false;
    block->next = source.free_list;
    source.free_list = block;
    // Last, because another thread may give up the page as soon as it reads this value.
    store(source.countdown, countdown);
    return true;
  }

  // Null if no page can be mapped.
  void *allocate_slowly(unsigned bin);
  // Releases a block of any heap, on behalf of the thread that owns this one.
  void release_slowly(page &source, void *block);

  // For the owner: leaves no page current, and gives up the empty ones.
  void retire_pages();
  // For any thread. Gives up the empty pages. If no other thread can be using the heap as its
  // owner, also discards the free memory within the remaining pages.
  void trim(bool is_owner);

  // Marks whether a thread owns the heap.
  void set_idle(bool is_idle);
  // Returns false if the heap is inconsistent. Its blocks stay valid, but are never reused.
  bool recover_after_fork(bool is_owner);

private:
  void activate_page(page &);
  void retire_current_page(unsigned bin);
  void add_available_page(page &);
  void remove_available_page(page &);
  bool release_page_if_empty(page &);
  void release_last_counted_block(page &, free_block *);
  void release_remotely(page &, free_block *);

  page *current_pages_[bin_count];  // First: inlined code indexes it.
  page *available_pages_[bin_count];
  mutex mutex_;
  bool is_idle_;
  bool is_inconsistent_;
};

}  // namespace callheat
