// SPDX-License-Identifier: MIT
// The runtime's access to the kernel. It calls no function of the C library for that: the program
// may define the name, be inside the function, or have no C library. errno is never changed.
#pragma once

#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>

namespace callheat {

// Returns the result, or a negative errno value.
template <class... Argument>
long call_kernel(long number, Argument... arguments) {
  const long words[6] = {(long)arguments...};
  register long fourth asm("r10") = words[3];
  register long fifth asm("r8") = words[4];
  register long sixth asm("r9") = words[5];
  asm volatile("syscall"
               : "+a"(number)
               : "D"(words[0]), "S"(words[1]), "d"(words[2]), "r"(fourth), "r"(fifth), "r"(sixth)
               : "rcx", "r11", "memory");
  return number;
}

// Zeroed memory that is free of cost until touched; null on failure. With `address`, it replaces
// the mapping there.
inline void *map_anonymous(std::size_t size, void *address = nullptr) {
  const long mapped =
      call_kernel(SYS_mmap, address, size, PROT_READ | PROT_WRITE,
                  MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | (address ? MAP_FIXED : 0), -1, 0);
  return mapped < 0 ? nullptr : reinterpret_cast<void *>(mapped);
}

// An open file, or the negative errno value with which opening failed.
class descriptor {
public:
  descriptor(long directory, const char *path, int flags)
      : number_(call_kernel(SYS_openat, directory, path, flags | O_CLOEXEC, 0666)) {}
  descriptor(const descriptor &) = delete;
  descriptor &operator=(const descriptor &) = delete;
  ~descriptor() {
    if (number_ >= 0)
      call_kernel(SYS_close, number_);
  }
  operator long() const { return number_; }

  // All zero on failure.
  struct stat get_status() const {
    struct stat status = {};
    call_kernel(SYS_fstat, number_, &status);
    return status;
  }

  // Returns the address of a shared mapping, or a negative errno value.
  long map_range(std::uint64_t offset, std::size_t size, void *address = nullptr) const {
    return call_kernel(SYS_mmap, address, size, PROT_READ | PROT_WRITE,
                       MAP_SHARED | (address ? MAP_FIXED : 0), number_, offset);
  }

  // Returns 0 or a negative errno value.
  long write_bytes(std::uint64_t offset, const void *bytes, std::size_t size) const {
    for (std::size_t done = 0; done < size;) {
      const long written =
          call_kernel(SYS_pwrite64, number_, static_cast<const char *>(bytes) + done, size - done,
                      offset + done);
      if (written <= 0 && written != -EINTR)
        return written < 0 ? written : -EIO;
      done += written < 0 ? 0 : written;
    }
    return 0;
  }

private:
  long number_;
};

// A null-terminated string that drops what does not fit. All zero is the empty one.
template <std::size_t Capacity>
struct fixed_text {
  std::size_t size = 0;
  char characters[Capacity] = {};

  bool is_full() const { return size + 1 == Capacity; }
  void clear() { characters[size = 0] = 0; }

  fixed_text &append(const char *text) {
    while (*text && !is_full())
      characters[size++] = *text++;
    characters[size] = 0;
    return *this;
  }

  fixed_text &append_number(std::uint64_t number, unsigned base = 10, unsigned min_digits = 1) {
    char digits[24] = {};
    char *first = digits + sizeof digits - 1;
    for (unsigned count = 0; number || count < min_digits; count++, number /= base)
      *--first = "0123456789abcdef"[number % base];
    return append(first);
  }

  fixed_text &append_hash(std::uint64_t hash) { return append_number(hash, 16, 16); }
};

}  // namespace callheat
