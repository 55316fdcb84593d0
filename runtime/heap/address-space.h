// SPDX-License-Identifier: MIT
// The heap's mappings. Nothing is reserved, as a reservation would count against RLIMIT_AS: the
// range starts far from where the kernel puts other mappings, and is mapped as it is needed.
#pragma once

#include <cstddef>
#include <cstdint>

namespace callheat {

constexpr std::size_t chunk_bytes = std::size_t{2} << 20;  // One huge page.
constexpr std::size_t max_heap_bytes = std::size_t{256} << 30;
// The tables lie below the heap's base, each in a range of this size.
constexpr std::size_t max_table_bytes = std::size_t{256} << 20;

// Returns a randomized address for the heap, aligned to `chunk_bytes`.
std::uintptr_t choose_heap_base();

enum class map_status : std::uint8_t { mapped, occupied, out_of_memory };
// Never replaces an existing mapping.
map_status map_range(std::uintptr_t address, std::size_t bytes);

// Call at start-up, before the program can install a seccomp filter that rejects madvise.
void prepare_huge_pages();
// Replaces the untouched chunk at `address` by one that the kernel may back with a huge page.
// Returns false if the chunk is no longer mapped. Calls must not be concurrent.
bool request_huge_page(std::uintptr_t address);
void disable_huge_pages();

// Makes a mapped range non-resident. Unlike madvise, it needs no system call beyond glibc's mmap.
void replace_range(std::uintptr_t address, std::size_t bytes);

}  // namespace callheat
