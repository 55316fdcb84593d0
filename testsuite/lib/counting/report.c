// Linked into each counted module: at exit, appends the module's counters to $EXECUTED.
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct counter {
  unsigned long count;
  char text[];
};

// The empty counter makes sure that the section exists.
__attribute__((section("executed"), used)) static unsigned long empty[2];
extern char __start_executed[] __attribute__((visibility("hidden")));
extern char __stop_executed[] __attribute__((visibility("hidden")));

__attribute__((destructor)) static void report(void) {
  const char *path = getenv("EXECUTED");
  if (!path)
    return;
  const int file = open(path, O_WRONLY | O_CREAT | O_APPEND, 0600);
  for (const char *at = __start_executed; at < __stop_executed;) {
    const struct counter *counter = (const struct counter *)at;
    if (counter->count)
      dprintf(file, "%lu %s\n", counter->count, counter->text);
    at += sizeof *counter + (strlen(counter->text) + 8) / 8 * 8;
  }
  close(file);
}
