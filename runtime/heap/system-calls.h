// SPDX-License-Identifier: MIT
// System calls that bypass the C library. They leave errno unchanged, and cannot re-enter the
// allocator through a program's own definition of mmap.
#pragma once

#include <cstddef>
#include <cstdint>
#include <sys/mman.h>
#include <sys/syscall.h>

namespace callheat {

constexpr std::size_t system_page_bytes = 4096;

// Returns the result, or a negated error number.
inline long invoke_system_call(long number, std::uintptr_t first, std::uintptr_t second,
                               std::uintptr_t third = 0, std::uintptr_t fourth = 0,
                               std::uintptr_t fifth = 0) {
  asm volatile("mov %4, %%r10; mov %5, %%r8; xor %%r9d, %%r9d; syscall"
               : "+a"(number)
               : "D"(first), "S"(second), "d"(third), "r"(fourth), "r"(fifth)
               : "rcx", "r8", "r9", "r10", "r11", "memory", "cc");
  return number;
}

inline long map_memory(std::uintptr_t address, std::size_t bytes, int flags) {
  return invoke_system_call(SYS_mmap, address, bytes, PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS | flags, -1);
}

inline bool unmap_memory(std::uintptr_t address, std::size_t bytes) {
  return invoke_system_call(SYS_munmap, address, bytes) == 0;
}

inline bool advise_memory(std::uintptr_t address, std::size_t bytes, int advice) {
  return invoke_system_call(SYS_madvise, address, bytes, advice) == 0;
}

}  // namespace callheat
