// What all tests share. A test defines test(), whose result main prints.
#pragma once

#define RUNS 100000
#define OPAQUE __attribute__((noipa))
#define NOINLINE __attribute__((noinline))
#define INLINE static inline __attribute__((always_inline))
#define CHECK(condition)                                                                           \
  ((condition) ? (void)0 : (__builtin_printf("line %d failed\n", __LINE__), __builtin_exit(1)))

// Keeps a name as it is in the assembly.
#ifdef __cplusplus
#define PLAIN extern "C"
#else
#define PLAIN
#endif

typedef unsigned long word;
typedef word (*operation)(word);

// A number from 0 to 99 that looks random.
INLINE unsigned percent(word i) {
  i *= 0x9e3779b97f4a7c15;
  return ((i ^ i >> 29) * 0xbf58476d1ce4e5b9 >> 32) % 100;
}

// 0, 1 or 2, at 40, 35 and 25 in a hundred. The unseen input also gives 3.
INLINE unsigned pick(word i, int unseen) {
  return unseen ? percent(i) % 4 : (percent(i) >= 40) + (percent(i) >= 75);
}

// A value whose origin the compiler cannot see.
#define HIDE(value)                                                                                \
  ({                                                                                               \
    __typeof__(value) hidden = (value);                                                            \
    __asm__ volatile("" : "+r"(hidden));                                                           \
    hidden;                                                                                        \
  })

PLAIN OPAQUE word test(int unseen);

#ifdef UNIT_main
int main(int argc, char **argv) {
  __builtin_printf("%lu\n", test(argc > 1 && argv[1][0] == 'u'));
  return 0;
}
#endif
