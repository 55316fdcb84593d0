/* What a branch costs: nanoseconds and cycles per iteration of loops that differ in one branch.
   The cost model's figures are differences between these rows. */
#include <stdio.h>
#include <string.h>
#include <time.h>

#define NOIPA __attribute__((noipa))
#define OPAQUE(value) __asm__ volatile("" : "+r"(value))
enum { length = 1 << 20, rounds = 15 };
static unsigned char kinds[length];

#define TARGETS(row) row(0) row(1) row(2) row(3)
#define DEFINE(n) NOIPA static unsigned target_##n(unsigned value) { return value + (n) + 1; }
TARGETS(DEFINE)
static unsigned (*volatile targets[])(unsigned) = {target_0, target_1, target_2, target_3};
static char from[32], to[32];

#define LOOP(name, step)                                                                           \
  NOIPA static unsigned name(unsigned sum) {                                                       \
    for (int i = 0; i < length; i++) {                                                             \
      unsigned kind = kinds[i];                                                                    \
      OPAQUE(kind);                                                                                \
      step;                                                                                        \
      OPAQUE(sum);                                                                                 \
    }                                                                                              \
    return sum;                                                                                    \
  }
#define GUARD_CALL(n) if (target == target_##n) sum = target_##n(sum); else
#define GUARD_INLINE(n) if (target == target_##n) { sum += (n) + 1; OPAQUE(sum); } else
#define CASE(n) case n: sum += (n) + 1; OPAQUE(sum); break; case (n) + 4: sum ^= (n) + 1; OPAQUE(sum); break;

/* Four multiplications in a chain take twelve cycles, which gives the clock. */
LOOP(clock_loop, sum *= sum; OPAQUE(sum); sum *= sum; OPAQUE(sum); sum *= sum; OPAQUE(sum); sum *= sum)
LOOP(no_call, sum += kind)
LOOP(direct_call, sum = target_0(sum))
LOOP(indirect_call, sum = targets[kind](sum))
LOOP(guarded_calls, unsigned (*target)(unsigned) = targets[kind]; TARGETS(GUARD_CALL) sum = target(sum))
LOOP(guarded_inline, unsigned (*target)(unsigned) = targets[kind]; TARGETS(GUARD_INLINE) sum = target(sum))
LOOP(jump_table, switch (kind) { TARGETS(CASE) default: break; })
LOOP(library_call, memcpy(to, from, kind + 8))

static double measure_nanoseconds(unsigned (*loop)(unsigned)) {
  double best = 1e9;
  for (int round = 0; round < rounds; round++) {
    struct timespec start, end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    loop(3);
    clock_gettime(CLOCK_MONOTONIC, &end);
    const double elapsed = (double)(end.tv_sec - start.tv_sec) * 1e9 + (double)(end.tv_nsec - start.tv_nsec);
    best = elapsed < best ? elapsed : best;
  }
  return best / length;
}

int main(void) {
  const double cycle = measure_nanoseconds(clock_loop) / 12;
  const int periods[] = {1, 16, length};
  printf("| Targets | No call | Direct | Indirect | Guards, calls | Guards, inlined | Table | memcpy |\n");
  for (int row = 0; row < 3; row++) {
    unsigned long state = 0;
    for (int i = 0; i < length; i++) {
      state = i % periods[row] ? state * 6364136223846793005UL + 1442695040888963407UL : 0;
      kinds[i] = state >> 62;
    }
    unsigned (*const loops[])(unsigned) = {no_call, direct_call, indirect_call, guarded_calls, guarded_inline, jump_table, library_call};
    printf("| period %d |", periods[row]);
    for (size_t column = 0; column < sizeof loops / sizeof *loops; column++)
      printf(" %.1f |", measure_nanoseconds(loops[column]) / cycle);
    printf("\n");
  }
  return to[0];
}
