// Exchanges blocks with ./module.so and with the C library, by each way of binding to them.
#define _GNU_SOURCE
#include "check.h"

#include <dlfcn.h>
#include <errno.h>
#include <malloc.h>
#include <mcheck.h>

// glibc's usable sizes are odd multiples of 8, and the runtime's are multiples of 16.
static void print_allocator(void) {
  puts(malloc_usable_size(allocate_common_block(100)) % 16 ? "glibc" : "callheat");
}

static void print_usable_size(void) {
  printf("%zu\n", malloc_usable_size(allocate_common_block(1030)));
}

static void *open_module(int flags) {
  void *module = dlopen("./module.so", flags);
  CHECK(module);
  return module;
}

static void exchange_blocks(int flags) {
  free(allocate_common_block(sizeof "constructor"));
  char *(*append_suffix)(char *) = dlsym(open_module(flags), "append_suffix");
  for (int count = 0; count < 100; count++) {
    char *text = append_suffix(strcpy(allocate_common_block(100), "name"));
    CHECK(strcmp(text, "name.suffix") == 0);
    free(text);
  }
}

static void deep_binding(void) { exchange_blocks(RTLD_NOW | RTLD_DEEPBIND); }
static void lazy_deep_binding(void) { exchange_blocks(RTLD_LAZY | RTLD_DEEPBIND); }

// As foreign function interfaces do.
static void lookup_by_handle(void) {
  void *library = dlopen("libc.so.6", RTLD_NOW);
  static const char *const names[] = {"free", "__libc_free"};
  for (int index = 0; index < 2; index++)
    ((void (*)(void *))dlsym(library, names[index]))(allocate_common_block(100));
  free(((void *(*)(size_t))dlsym(library, "malloc"))(100));
  // C23's functions, from glibc 2.43.
  void (*release_sized)(void *, size_t) = dlsym(library, "free_sized");
  if (release_sized)
    release_sized(allocate_common_block(100), 100);
}

static void module_keeps_its_operator_new(void) {
  int (*count_operator_calls)(void) = dlsym(open_module(RTLD_NOW), "count_operator_calls");
  CHECK(count_operator_calls() == 1);
}

static void print_unusual_results(void) {
  static const size_t values[] = {0, 1, 3, 8, 24, 64, 4096, SIZE_MAX / 2 + 1, SIZE_MAX};
  enum { value_count = sizeof values / sizeof *values };
  for (int round = 0; round < 20; round++)
    for (int index = 0; index < value_count * value_count; index++) {
      const size_t first = HIDE(values[index / value_count]),
                   second = HIDE(values[index % value_count]);
#define PRINT_RESULT(call)                                                                         \
  do {                                                                                             \
    errno = 0;                                                                                     \
    void *block = HIDE(call);                                                                      \
    free(block);                                                                                   \
    printf("%d:%d ", block != nullptr, errno);                                                     \
  } while (0)
      PRINT_RESULT(malloc(first));
      PRINT_RESULT(calloc(first, second));
      PRINT_RESULT(aligned_alloc(first, second));
      PRINT_RESULT(memalign(first, second));
      PRINT_RESULT(realloc(HIDE(malloc(first)), second));
      PRINT_RESULT(reallocarray(HIDE(malloc(24)), first, second));
      void *aligned = nullptr;
      printf("%d\n", posix_memalign(&aligned, first, second));
    }
}

static void trace_allocations(void) {
  mtrace();
  free(allocate_common_block(0x123));
  muntrace();
}

static void print_uninitialized_byte(void) {
  printf("%d\n", ((unsigned char *)allocate_common_block(100))[50]);
}

static void free_twice(void) {
  void *other = allocate_common_block(100), *block = allocate_common_block(100);
  free(HIDE(block));
  free(HIDE(block));
  free(other);
}

DEFINE_MAIN(SCENARIO(print_allocator), SCENARIO(print_usable_size), SCENARIO(deep_binding),
            SCENARIO(lazy_deep_binding), SCENARIO(lookup_by_handle),
            SCENARIO(module_keeps_its_operator_new), SCENARIO(print_unusual_results),
            SCENARIO(trace_allocations), SCENARIO(print_uninitialized_byte), SCENARIO(free_twice))
