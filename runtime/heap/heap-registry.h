// SPDX-License-Identifier: MIT
// Assigns heaps to threads. A heap outlives its thread, and passes to the next one that needs it.
#pragma once

#include "runtime/heap/thread-heap.h"

namespace callheat {

// Never null: a thread without a heap has one that owns no page and gets none.
extern constinit thread_local thread_heap *current_heap asm(CALLHEAT_THREAD_HEAP_SYMBOL)
    __attribute__((tls_model("local-exec")));

// Call once, before the program can start a thread or register a fork handler.
void initialize_heap_registry();

// Returns the calling thread's heap, which it gets on the first call. Null if there is no memory
// for one, or if the thread is exiting.
thread_heap *acquire_thread_heap();

// Gives up the empty pages of all heaps, and the free memory in those that no other thread owns.
void trim_thread_heaps();

}  // namespace callheat
