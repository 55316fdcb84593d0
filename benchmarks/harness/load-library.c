/* usage: load-library FILE
   Prints the seconds that dlopen takes in a process that has not loaded FILE before.  */
#include <dlfcn.h>
#include <stdio.h>
#include <time.h>

static double read_clock(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec + now.tv_nsec * 1e-9;
}

int main(int argc, char **argv) {
  const double start = read_clock();
  if (argc != 2 || !dlopen(argv[1], RTLD_LAZY)) {
    fprintf(stderr, "%s\n", argc == 2 ? dlerror() : "usage: load-library FILE");
    return 1;
  }
  printf("%.9f\n", read_clock() - start);
}
