// Memory use and limits. Each scenario also passes with glibc's allocator.
#define _GNU_SOURCE
#include "check.h"

#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <malloc.h>
#include <pthread.h>
#include <stddef.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>

static size_t get_resident_bytes(void) { return read_status_bytes("RssAnon:"); }

static void limit_address_space(size_t extra_bytes) {
  const size_t bytes = read_status_bytes("VmSize:") + extra_bytes;
  CHECK(setrlimit(RLIMIT_AS, &(struct rlimit){bytes, bytes}) == 0);
}

static void large_calloc_stays_untouched(void) {
  char *table = HIDE(calloc(1024, MIB));
  CHECK(table && table[12345] == 0);
  CHECK(get_resident_bytes() < 16 * MIB);
}

static void large_realloc_does_not_copy(void) {
  char *buffer = allocate_common_block(100);
  strcpy(buffer, "start");
  for (size_t bytes = 4096; bytes < 512 * MIB; bytes += bytes / 8)
    CHECK(buffer = HIDE(realloc(buffer, bytes)));
  CHECK(strcmp(buffer, "start") == 0);
  CHECK(read_status_bytes("VmHWM:") < 32 * MIB);
}

static void address_space_is_not_reserved(void) {
  free(allocate_common_block(100));
  CHECK(read_status_bytes("VmSize:") < 16 * MIB);
}

static void address_space_limit_is_shared(void) {
  limit_address_space(40 * MIB);
  for (int round = 0; round < 2; round++) {
    void *list = nullptr;
    size_t count = 0;
    errno = 0;
    for (void **block; (block = malloc(1000)); list = block, count++)
      *block = list;
    CHECK(errno == ENOMEM && count > 39'000);
    free_list(list);
    void *large = HIDE(malloc(32 * MIB));
    CHECK(large);
    free(large);
  }
}

static void free_returns_memory(void) {
  // Oldest first, so that glibc's thread cache does not keep the top of its heap.
  void *reversed = nullptr;
  for (void **block = allocate_list(64 * MIB, 256), **next; block; reversed = block, block = next) {
    next = *block;
    *block = reversed;
  }
  free_list(reversed);
  CHECK(get_resident_bytes() < 16 * MIB);
}

static void trim_returns_memory_between_blocks(void) {
  // Keeps one block in each 64 KiB.
  void *kept = nullptr;
  size_t index = 0;
  for (void **block = allocate_list(32 * MIB, 1000), **next; block; block = next) {
    next = *block;
    if (index++ % 64) {
      free(block);
    } else {
      *block = kept;
      kept = block;
    }
  }
  CHECK(malloc_trim(0) == 1);
  CHECK(get_resident_bytes() < 8 * MIB);
  void *reused = allocate_list(32 * MIB, 1000);
  for (char *block = kept; block; block = *(char **)block)
    for (size_t offset = sizeof(void *); offset < 1000; offset++)
      CHECK(block[offset] == 0x5a);
  CHECK(get_resident_bytes() < 40 * MIB);
  free_list(reused);
}

static void *free_and_trim(void *list) {
  free_list(list);
  malloc_trim(0);
  CHECK(get_resident_bytes() < 4 * MIB);
  return nullptr;
}

static void trim_returns_memory_of_blocked_thread(void) {
  pthread_t thread;
  CHECK(pthread_create(&thread, nullptr, free_and_trim, allocate_list(32 * MIB, 200)) == 0);
  pthread_join(thread, nullptr);
}

static void block_sizes_share_memory(void) {
  static const size_t block_sizes[] = {48, 20'000, 200, 4 * MIB, 3000, 20'000, 48};
  for (size_t index = 0; index < sizeof block_sizes / sizeof *block_sizes; index++) {
    void *list = allocate_list(32 * MIB, block_sizes[index]);
    HIDE(malloc(30'000));  // Keeps glibc from shrinking its heap.
    free_list(list);
  }
  CHECK(read_status_bytes("VmHWM:") < 52 * MIB);
}

static void *build_short_list(void *) { return allocate_list(20'000, 40); }

static void exited_threads_leave_no_memory(void) {
  for (int count = 0; count < 1500; count++) {
    pthread_t thread;
    void *list = nullptr;
    CHECK(pthread_create(&thread, nullptr, build_short_list, nullptr) == 0);
    pthread_join(thread, &list);
    free_list(list);
  }
  CHECK(get_resident_bytes() < 4 * MIB);
}

static void statistics_include_small_blocks(void) {
  const size_t initial_bytes = mallinfo2().uordblks;
  void *list = allocate_list(8 * MIB, 1024);
  const struct mallinfo2 statistics = mallinfo2();
  CHECK(statistics.uordblks - initial_bytes - 8 * MIB < MIB / 4);
  CHECK(statistics.arena == statistics.uordblks + statistics.fordblks);
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
  CHECK((size_t)mallinfo().uordblks == statistics.uordblks);
  free_list(list);
  CHECK(mallinfo2().uordblks < initial_bytes + MIB / 4);
}

static void seccomp_filter_needs_no_more_calls(void) {
#define ALLOW(name)                                                                                \
  BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_##name, 0, 1),                                           \
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)
  struct sock_filter filter[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
      ALLOW(brk),
      ALLOW(mmap),
      ALLOW(munmap),
      ALLOW(mremap),
      ALLOW(getrandom),
      ALLOW(exit_group),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS)};
  const struct sock_fprog program = {sizeof filter / sizeof *filter, filter};
  CHECK(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);
  CHECK(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0);
  free_list(allocate_list(32 * MIB, 100));
  free(HIDE(malloc(32 * MIB)));
}

static void adjacent_mapping_is_preserved(void) {
  const uintptr_t block = (uintptr_t)allocate_common_block(100);
  char *mapping = mmap((void *)((block + 4 * MIB) & -MIB), MIB, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  CHECK(mapping != MAP_FAILED);
  memset(mapping, 1, MIB);
  free_list(allocate_list(16 * MIB, 100));
  malloc_trim(0);
  for (size_t offset = 0; offset < MIB; offset += 64)
    CHECK(HIDE(mapping)[offset] == 1);
}

// Prints whether the mapping of a block of a large heap has MADV_HUGEPAGE.
static void print_huge_page_advice(void) {
  const uintptr_t block = (uintptr_t)allocate_list(16 * MIB, 100);
  FILE *file = fopen("/proc/self/smaps", "r");
  char line[512];
  bool has_block = false;
  while (fgets(line, sizeof line, file)) {
    uintptr_t start, end;
    if (sscanf(line, "%lx-%lx ", &start, &end) == 2)
      has_block = start <= block && block < end;
    else if (has_block && strncmp(line, "VmFlags:", 8) == 0)
      puts(strstr(line, " hg") ? "advised" : "not advised");
  }
}

DEFINE_MAIN(SCENARIO(large_calloc_stays_untouched), SCENARIO(large_realloc_does_not_copy),
            SCENARIO(address_space_is_not_reserved), SCENARIO(address_space_limit_is_shared),
            SCENARIO(free_returns_memory), SCENARIO(trim_returns_memory_between_blocks),
            SCENARIO(trim_returns_memory_of_blocked_thread), SCENARIO(block_sizes_share_memory),
            SCENARIO(exited_threads_leave_no_memory), SCENARIO(statistics_include_small_blocks),
            SCENARIO(seccomp_filter_needs_no_more_calls), SCENARIO(adjacent_mapping_is_preserved),
            SCENARIO(print_huge_page_advice))
