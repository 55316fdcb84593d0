/* Each argument is one step of a training run. `work` makes 1000 indirect calls.  */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <gcov.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

static int up(int x) { return x + 1; }
static int (*volatile step)(int) = up;
void *volatile block;

[[gnu::noipa]] void work(void) {
  for (int i = 0; i < 1000; i = step(i))
    ;
  block = malloc(24);
}

static volatile sig_atomic_t tick_count;

static void start_timer(void) {
  setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 50}, nullptr);
}

static void dump_on_tick(int) {
  __gcov_dump();
  tick_count++;
  start_timer();
}

/* Makes one system call fail with `error`, in this process and those that it starts.  */
static void fail_system_call(int number, int error) {
  struct sock_filter code[] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
                               BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, number, 0, 1),
                               BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | error),
                               BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 ||
      prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){4, code}) != 0)
    exit(77);
}

static void print_address_space(void) {
  long pages = 0;
  FILE *status = fopen("/proc/self/statm", "r");
  if (fscanf(status, "%ld", &pages) == 1)
    printf("%ld\n", pages);
  fclose(status);
}

#define IS(name) (strcmp(*argv, name) == 0)

int main(int, char **argv) {
  for (char *program = *argv++; *argv; argv++)
    if (IS("work"))
      work();
    else if (IS("dump"))
      __gcov_dump();
    else if (IS("reset"))
      __gcov_reset();
    else if (IS("_exit"))
      _exit(0);
    else if (IS("kill"))
      raise(SIGKILL);
    else if (IS("abort"))
      abort();
    else if (IS("chdir") && chdir("/") != 0)
      return 1;
    else if (IS("exec")) {
      *argv = program;
      execv(program, argv);
    } else if (IS("failed-exec"))
      execl("./none", "none", nullptr);
    else if (IS("vfork-exec")) {
      if (vfork() == 0)
        execlp("true", "true", nullptr);
      wait(nullptr);
    } else if (IS("fork")) {  /* The child runs the remaining steps first, and then the parent.  */
      if (fork() != 0)
        wait(nullptr);
    } else if (IS("concurrent-fork"))
      fork();
    else if (IS("wait"))
      while (wait(nullptr) > 0)
        ;
    else if (IS("pause")) {
      puts("paused");
      fflush(stdout);
      getchar();
    } else if (IS("no-files"))
      fail_system_call(SYS_openat, EACCES);
    else if (IS("no-locks"))
      fail_system_call(SYS_flock, ENOLCK);
    else if (IS("no-space"))
      fail_system_call(SYS_fallocate, ENOSPC);
    else if (IS("no-fallocate"))
      fail_system_call(SYS_fallocate, EOPNOTSUPP);
    else if (IS("no-size"))
      setrlimit(RLIMIT_FSIZE, &(struct rlimit){0, 0});
    else if (IS("move-profile"))
      setenv("CALLHEAT_PROFILE", *++argv, 1);
    else if (IS("timer")) {
      signal(SIGALRM, dump_on_tick);
      start_timer();
      while (tick_count < 3)
        ;
    } else if (IS("library")) {
      void *library = dlopen("./library.so", RTLD_NOW);
      ((void (*)(void))dlsym(library, "work"))();
      dlclose(library);
    } else if (IS("address-space"))
      print_address_space();
}
