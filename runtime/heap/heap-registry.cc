// SPDX-License-Identifier: MIT
#include "runtime/heap/heap-registry.h"

#include "runtime/heap/page-pool.h"

#include <mutex>
#include <new>
#include <pthread.h>
#include <utility>

// Before glibc 2.34 they are in libpthread, which the program need not link.
#pragma weak pthread_key_create
#pragma weak pthread_setspecific

namespace callheat {
namespace {

struct registered_heap : thread_heap {
  registered_heap *next;
  registered_heap *next_idle;
};

thread_heap placeholder_heap;
mutex registry_mutex;
registered_heap *all_heaps;  // Only grows, so it can be read without the mutex.
registered_heap *idle_heaps;
pthread_key_t exit_key;
bool has_exit_key;
constinit thread_local bool is_exiting;

void add_idle_heap(registered_heap &heap) { heap.next_idle = std::exchange(idle_heaps, &heap); }

// Destructors that run later use the next allocator.
void release_thread_heap(void * /*key_value*/) {
  is_exiting = true;
  if (current_heap == &placeholder_heap)
    return;
  auto &heap = static_cast<registered_heap &>(*std::exchange(current_heap, &placeholder_heap));
  heap.retire_pages();
  heap.set_idle(true);
  const std::lock_guard lock(registry_mutex);
  add_idle_heap(heap);
}

registered_heap *take_or_create_heap() {
  const std::lock_guard lock(registry_mutex);
  if (idle_heaps)
    return std::exchange(idle_heaps, idle_heaps->next_idle);
  const long address = map_memory(0, sizeof(registered_heap), 0);
  if (address < 0)
    return nullptr;
  auto *heap = new (reinterpret_cast<void *>(address)) registered_heap();
  heap->initialize();
  heap->next = all_heaps;
  store(all_heaps, heap);
  return heap;
}

// No mutex is held across fork. glibc locks stdio after the prepare handlers, and a thread that
// holds a stream's lock may be waiting to allocate, so that could deadlock. The child instead
// abandons whatever another thread was updating.
void recover_after_fork() {
  recover_page_pool_after_fork();
  registry_mutex.reset_after_fork();
  idle_heaps = nullptr;
  for (registered_heap *heap = all_heaps; heap; heap = heap->next) {
    const bool is_owner = heap == current_heap;
    const bool is_consistent = heap->recover_after_fork(is_owner);
    if (is_consistent && !is_owner)
      add_idle_heap(*heap);
    if (!is_consistent && is_owner)
      current_heap = &placeholder_heap;
  }
}

}  // namespace

constinit thread_local thread_heap *current_heap = &placeholder_heap;

void initialize_heap_registry() {
  placeholder_heap.initialize();
  has_exit_key = pthread_key_create && pthread_key_create(&exit_key, release_thread_heap) == 0;
  pthread_atfork(nullptr, nullptr, recover_after_fork);
}

thread_heap *acquire_thread_heap() {
  if (current_heap != &placeholder_heap)
    return current_heap;
  // Without the key, each thread would leak its heap.
  if (is_exiting || (!has_exit_key && load(all_heaps)))
    return nullptr;
  registered_heap *heap = take_or_create_heap();
  if (!heap)
    return nullptr;
  heap->set_idle(false);
  current_heap = heap;
  if (has_exit_key)
    pthread_setspecific(exit_key, heap);
  return heap;
}

void trim_thread_heaps() {
  if (current_heap != &placeholder_heap)
    current_heap->retire_pages();
  for (registered_heap *heap = load(all_heaps); heap; heap = heap->next)
    heap->trim(heap == current_heap);
}

}  // namespace callheat
