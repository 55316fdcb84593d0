// A fortified copy still catches the overflow that training never made.
// { dg-options "-U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2" }
// { dg-setup -set aggressive }
#include "test.h"
#include <signal.h>
#include <string.h>
#include <unistd.h>

static void caught(int number) { _exit(write(1, "caught", 6) != 6); }
OPAQUE word consume(const char *bytes) { return bytes[0]; }

OPAQUE word copy(const char *from, word length) {
  char buffer[10];
  memcpy(buffer, from, length);
  return consume(buffer);
}

word test(int unseen) {
  signal(SIGABRT, caught);
  word sum = 0;
  for (word i = 0; i < RUNS; i++)
    sum += copy("sixteen letters.", 8 + i % (3 + unseen));
  return sum;
}
