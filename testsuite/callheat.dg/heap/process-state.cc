// The allocator leaves errno and dlerror alone, and refuses the sizes that glibc refuses.
// { dg-options "-Wl,--no-as-needed -ldl" }
// { dg-build default -heap yes -lto no }
//   { dg-final { scan-symbol callheat_malloc } }
#include "test.h"
#include <dlfcn.h>
#include <errno.h>
#include <malloc.h>
#include <new>
#include <stdlib.h>
#include <string.h>

word test(int unseen) {
  CHECK(errno == 0);
  CHECK(!dlopen("/nonexistent/library.so", RTLD_NOW));
  const char *message = dlerror();
  delete HIDE(new int);
  CHECK(strstr(message, "/nonexistent/library.so") == message);

  // Which of these the kernel grants depends on the machine, but not on the allocator.
  word granted = 0;
  for (word bytes = word{1} << 36; bytes < word{1} << 45; bytes <<= 4) {
    void *const blocks[] = {malloc(bytes), calloc(bytes, 1), memalign(4096, bytes),
                            realloc(nullptr, bytes), pvalloc(bytes)};
    for (void *block : blocks) {
      granted = granted * 2 + (HIDE(block) != nullptr);
      free(block);
    }
    char *array = new (std::nothrow) char[bytes];
    granted = granted * 2 + (HIDE(array) != nullptr);
    delete[] array;
  }
  return granted + unseen;
}
