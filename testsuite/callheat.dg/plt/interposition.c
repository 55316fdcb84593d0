// A library calls and inlines its own exports directly, unless another module interposes them.
// { dg-setup -library other }
// { dg-build own }
//   { dg-final { scan-remark {bound calls to scale in} } }
//   { dg-final { count-calls scale|shift == 0 } }
//   { dg-final { same-exports } }
//   { dg-final { run-in-foreign-program } }
// { dg-build off -set promote-plt=off -lto no }
//   { dg-final { count-calls scale|shift == 200000 } }
// Only the functions that depend on the interposed name fall back.
// { dg-build preloaded -preload override }
//   { dg-final { count-calls scale == 100000 } }
//   { dg-final { count-calls shift == 0 } }
// { dg-build executable -flags -DOVERRIDE }
//   { dg-final { count-calls scale == 100000 } }
// The address of a function that a non-PIE program takes is that of its PLT entry.
// { dg-build address-taken -flags {-DTAKE_ADDRESS -fno-pie -no-pie} -lto no }
//   { dg-final { count-calls shift == 0 } }
// A copy in another namespace does not see the executable's override.
// { dg-build namespace -flags {-DOVERRIDE -DNAMESPACE} }
// { dg-build versioned -flags -Wl,--default-symver -preload override }
//   { dg-final { count-calls scale == 100000 } }
// { dg-build gold -flags {-g -fuse-ld=gold} -lto no }
//   { dg-final { count-calls scale|shift == 0 } }
#define _GNU_SOURCE
#include "test.h"
#include <dlfcn.h>

word scale(word), shift(word), run_scale(word), run_shift(word);
operation get_scale(void);

#if defined UNIT_other
word scale(word x) { return x * 3 + 1; }
word shift(word x) { return x ^ x >> 7; }
operation get_scale(void) { return scale; }

static NOINLINE word scale_and_add(word x, word addend) { return scale(x) + addend; }
word run_scale(word x) {
  for (word i = 0; i < RUNS; i++)
    x = scale_and_add(x, i);
  return x;
}
word run_shift(word x) {
  for (word i = 0; i < RUNS; i++)
    x = shift(x) + i;
  return x;
}
#endif

#if defined UNIT_override || (defined UNIT_main && defined OVERRIDE && !defined TRAINING)
word scale(word x) { return x * 5 + 2; }
#endif

#ifdef UNIT_main
word test(int unseen) {
#ifdef TAKE_ADDRESS
  CHECK(get_scale() == HIDE(&scale));
#elif defined NAMESPACE && !defined TRAINING
  const operation run_copy = dlsym(dlmopen(LM_ID_NEWLM, "./libother.so", RTLD_LAZY), "run_scale");
  __builtin_printf("%lu\n", run_copy(unseen));
#endif
  return run_scale(unseen) + run_shift(unseen);
}
#endif
