// SPDX-License-Identifier: MIT
// A futex-based mutex. Unlike pthread_mutex_t, a child of fork can inspect and reset it.
#pragma once

#include "runtime/heap/system-calls.h"

#include <atomic>
#include <linux/futex.h>

namespace callheat {

class mutex {
public:
  void lock() {
    int expected = unlocked;
    if (!state_.compare_exchange_strong(expected, locked, std::memory_order_acquire))
      while (state_.exchange(contended, std::memory_order_acquire) != unlocked)
        call_futex(FUTEX_WAIT_PRIVATE, contended);
  }

  void unlock() {
    if (state_.exchange(unlocked, std::memory_order_release) == contended)
      call_futex(FUTEX_WAKE_PRIVATE, 1);
  }

  // Returns whether a thread of the parent held the mutex, so that its data may be inconsistent.
  bool reset_after_fork() { return state_.load() != unlocked && state_.exchange(unlocked); }

private:
  static constexpr int unlocked = 0, locked = 1, contended = 2;

  void call_futex(int operation, int value) {
    invoke_system_call(SYS_futex, reinterpret_cast<std::uintptr_t>(&state_), operation, value);
  }

  std::atomic<int> state_;
};

}  // namespace callheat
