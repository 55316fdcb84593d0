// The library that `callheat build` names in LD_AUDIT. In a process that may be a GCC driver, it
// executes the tool instead (tool/hook/compiler-wrapper.h). Any other process unloads it at once.
//
// It uses no C library, as the dynamic linker would load a second copy into every process.
#include "tool/hook/protocol.h"

#include <linux/limits.h>
#include <sys/syscall.h>

static long call_kernel(long number, const void *first, const void *second, long third) {
  long result;
  __asm__ volatile("syscall"
                   : "=a"(result)
                   : "a"(number), "D"(first), "S"(second), "d"(third)
                   : "rcx", "r11", "memory");
  return result;
}

// Returns the rest of `text`, or null if `text` does not start with `prefix`.
static char *skip_prefix(char *text, const char *prefix) {
  while (*prefix)
    if (*text++ != *prefix++)
      return nullptr;
  return text;
}

// Whether `name` is a driver's name with an optional version, such as "g++" or "gcc-16".
static bool is_driver_name(char *name) {
  static const char drivers[][9] = {"gcc", "g++", "cc", "c++", "gfortran"};
  for (unsigned index = 0; index < sizeof drivers / sizeof *drivers; index++) {
    const char *rest = skip_prefix(name, drivers[index]);
    while (rest && (*rest == '-' || *rest == '.' || (*rest >= '0' && *rest <= '9')))
      rest++;
    if (rest && !*rest)
      return true;
  }
  return false;
}

// The file name may have a prefix, as in "x86_64-linux-gnu-gcc-16".
static bool is_driver_path(char *path) {
  for (; *path; path++)
    if ((*path == '/' || *path == '-') && is_driver_name(path + 1))
      return true;
  return false;
}

// glibc passes main's arguments to constructors.
[[gnu::constructor]] static void redirect_driver(int argc, char **argv, char **environment) {
  char *tool = nullptr;
  for (char **variable = environment; *variable && !tool; variable++)
    tool = skip_prefix(*variable, CALLHEAT_HOOK_TOOL_VARIABLE "=");
  char executable[PATH_MAX];
  const long length =
      call_kernel(SYS_readlink, "/proc/self/exe", executable, sizeof executable - 1);
  if (!tool || length <= 0)
    return;
  executable[length] = '\0';
  if (!is_driver_path(executable))
    return;
  const char *arguments[argc + 4];
  arguments[0] = tool;
  arguments[1] = CALLHEAT_WRAPPER_ARGUMENT;
  arguments[2] = executable;
  for (int index = 0; index <= argc; index++)
    arguments[index + 3] = argv[index];
  call_kernel(SYS_execve, tool, arguments, (long)environment);
}

// Version 0 tells the dynamic linker to unload this library and go on.
[[gnu::visibility("default")]] unsigned la_version(unsigned) { return 0; }
