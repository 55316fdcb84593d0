// What the programs of tool/test_heap.py share. A program exits with status 1 if a check fails.
#pragma once

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MIB ((size_t)1 << 20)
#define CHECK(condition)                                                                           \
  ((condition)                                                                                     \
       ? (void)0                                                                                   \
       : (fprintf(stderr, "%s:%d: failed: %s\n", __FILE__, __LINE__, #condition), _exit(1)))

// A value whose origin the compiler cannot see.
#define HIDE(value)                                                                                \
  ({                                                                                               \
    __typeof__((value) + 0) hidden = (value);                                                      \
    __asm__ volatile("" : "+r"(hidden) : : "memory");                                              \
    hidden;                                                                                        \
  })

struct scenario {
  const char *name;
  void (*run)(void);
};
#define SCENARIO(name) {#name, name}

// Runs the scenario that the first argument names.
#define DEFINE_MAIN(...)                                                                           \
  int main(int argc, char **argv) {                                                                \
    static const struct scenario scenarios[] = {__VA_ARGS__};                                      \
    for (size_t index = 0; argc > 1 && index < sizeof scenarios / sizeof *scenarios; index++)      \
      if (strcmp(scenarios[index].name, argv[1]) == 0)                                             \
        return scenarios[index].run(), 0;                                                          \
    return 2;                                                                                      \
  }

// Returns a block of `bytes` after enough requests of that size that the runtime serves it.
static inline void *allocate_common_block(size_t bytes) {
  for (int count = 0; count < 100; count++)
    free(HIDE(malloc(bytes)));
  return HIDE(malloc(bytes));
}

// Reads a field of /proc/self/status that is in KiB, such as "VmRSS:". Returns bytes.
static inline size_t read_status_bytes(const char *field) {
  FILE *file = fopen("/proc/self/status", "r");
  char line[256];
  while (file && fgets(line, sizeof line, file))
    if (strncmp(line, field, strlen(field)) == 0) {
      fclose(file);
      return strtoul(line + strlen(field), nullptr, 10) << 10;
    }
  CHECK(!"the field exists");
  return 0;
}

// Returns a list of filled blocks of `block_bytes`, linked through their first word.
static inline void *allocate_list(size_t total_bytes, size_t block_bytes) {
  void *list = nullptr;
  for (size_t count = total_bytes / block_bytes; count; count--) {
    void **block = (void **)malloc(block_bytes);
    CHECK(block);
    memset(block, 0x5a, block_bytes);
    *block = list;
    list = block;
  }
  return list;
}

// Returns null, so that it can be a thread's function.
static inline void *free_list(void *list) {
  while (list) {
    void *next = *(void **)list;
    free(list);
    list = next;
  }
  return nullptr;
}
