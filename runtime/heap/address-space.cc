// SPDX-License-Identifier: MIT
#include "runtime/heap/address-space.h"

#include "runtime/heap/system-calls.h"

#include <cerrno>
#include <gnu/libc-version.h>

namespace callheat {
namespace {

// One untouched page with MADV_HUGEPAGE, or 0. mremap passes the advice on to the chunks.
std::uintptr_t huge_page_template;

}  // namespace

// A quarter of the way up to the stack lies below both position-independent executables and the
// mmap area. The offset inherits the randomization of the C library's address.
std::uintptr_t choose_heap_base() {
  const auto stack = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
  const auto library = reinterpret_cast<std::uintptr_t>(gnu_get_libc_version());
  return (stack / 4 + library % (stack / 16)) & -chunk_bytes;
}

map_status map_range(std::uintptr_t address, std::size_t bytes) {
  const long result = map_memory(address, bytes, MAP_FIXED_NOREPLACE);
  if (result < 0)
    return result == -EEXIST ? map_status::occupied : map_status::out_of_memory;
  if (static_cast<std::uintptr_t>(result) == address)
    return map_status::mapped;
  // Valgrind and Linux before 4.17 take the address as a hint.
  unmap_memory(result, bytes);
  return map_status::occupied;
}

void prepare_huge_pages() {
  const long address = map_memory(0, system_page_bytes, 0);
  if (address > 0 && advise_memory(address, system_page_bytes, MADV_HUGEPAGE))
    huge_page_template = address;
}

bool request_huge_page(std::uintptr_t address) {
  if (!huge_page_template)
    return true;
  const long grown = invoke_system_call(SYS_mremap, huge_page_template, system_page_bytes,
                                        2 * system_page_bytes, MREMAP_MAYMOVE);
  if (grown < 0)
    return true;
  huge_page_template = grown;
  const std::uintptr_t copy = grown + system_page_bytes;
  if (invoke_system_call(SYS_mremap, copy, system_page_bytes, chunk_bytes,
                         MREMAP_MAYMOVE | MREMAP_FIXED, address) >= 0)
    return true;
  // A failed mremap may or may not have unmapped its target.
  unmap_memory(copy, system_page_bytes);
  return map_range(address, chunk_bytes) != map_status::out_of_memory;
}

void disable_huge_pages() { huge_page_template = 0; }

void replace_range(std::uintptr_t address, std::size_t bytes) {
  if (map_memory(address, bytes, MAP_FIXED) < 0)
    advise_memory(address, bytes, MADV_DONTNEED);
}

}  // namespace callheat
