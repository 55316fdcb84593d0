// An exception from a promoted target ends the program at a noexcept function. That also holds for
// the calls that GCC promotes itself, and for those inlined into such a function.
// { dg-build default }
//   { dg-final { count-indirect == 0 } }
// { dg-build inlined -flags -DINLINED }
// { dg-build gcov -profile gcov }
// { dg-build disable -profile gcov -set disable }
// { dg-build disable-inlined -profile gcov -set disable -flags -DINLINED }
// { dg-build other-unit -profile gcov -units other -flags -DELSEWHERE -lto yes }
// { dg-build other-unit-inlined -profile gcov -units other -flags {-DELSEWHERE -DINLINED} -lto yes }
#include "test.h"

extern operation volatile pointer;

#if defined UNIT_other || !defined ELSEWHERE
static word may_throw(word x) { return x >= RUNS ? throw x : x * 3; }
operation volatile pointer = may_throw;
#endif

#ifdef UNIT_main
namespace std {
void (*set_terminate(void (*)()) noexcept)();
}

#ifdef INLINED
static word helper(word x) { return pointer(x) + 1; }
NOINLINE word barrier(word x) noexcept { return helper(x) + helper(x / 2); }
word other_user(word x) { return helper(x) * 2; }
#else
NOINLINE word barrier(word x) noexcept { return pointer(x) + 1; }
#endif

word test(int unseen) {
  std::set_terminate([] {
    __builtin_puts("terminated");
    __builtin_exit(0);
  });
  word sum = 0;
  try {
    for (word i = 0; i < RUNS; i++)
      sum += (unseen ? HIDE(operation(barrier))(i + 1) : barrier(i));
  } catch (word) {
    __builtin_puts("escaped");
  }
  return sum;
}
#endif
