// ISO C leaves POSIX's names to the program, so the runtime may call none of them.
// { dg-setup -lto no }
//   { dg-final { scan-remark-times {promoted call} 3 } }
#include "three-targets.h"

int flock, dup, openat, renameat, fstat, getrlimit, mkdir, secure_getenv, sched_yield;
