/* measure FILE COMMAND...: runs the command; appends its CPU seconds and peak kB to FILE.

   A child's peak starts at the size of the process that spawned it, so an interpreter cannot
   measure a small program itself.  */
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static double seconds(struct timeval time) { return time.tv_sec + time.tv_usec / 1e6; }

int main(int argc, char **argv) {
  if (argc < 3)
    return 2;
  const pid_t child = fork();
  if (child == 0) {
    execvp(argv[2], argv + 2);
    perror(argv[2]);
    _exit(127);
  }
  int status;
  struct rusage usage;
  FILE *figures;
  if (child < 0 || wait4(child, &status, 0, &usage) < 0 || !(figures = fopen(argv[1], "a"))) {
    perror("measure");
    return 1;
  }
  fprintf(figures, "%f %ld\n", seconds(usage.ru_utime) + seconds(usage.ru_stime), usage.ru_maxrss);
  if (fclose(figures) != 0)
    return 1;
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
