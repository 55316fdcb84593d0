/* The end of every random program's first unit.  The argument is a digit; 0 is for training.  */
u64 trace;
u32 input;
static u64 random_state;
static u32 period_index;

__attribute__((noinline)) u32 next_random(void) NOTHROW {
  random_state = random_state * 6364136223846793005ull + 1442695040888963407ull;
  return (u32)(random_state >> 32);
}

/* Training takes its indexes from the sixteen hexadecimal digits of DISTRIBUTION.  Input 1 is
   uniform, and input 2 shifts the training distribution by one.  */
__attribute__((noinline)) static u32 choose_index(u64 distribution, u32 digit, u32 count) {
  return input == 1 ? next_random() % count
                    : (u32)((distribution >> digit % 16 * 4 & 15) + input / 2) % count;
}
u32 choose_random_index(u64 distribution, u32 count) NOTHROW {
  return choose_index(distribution, next_random(), count);
}
u32 choose_periodic_index(u64 distribution, u32 count) NOTHROW {
  return choose_index(distribution, period_index++, count);
}

__attribute__((noipa)) void store_opaque(void *buffer, u32 value) NOTHROW {
  __builtin_memcpy(buffer, &value, sizeof value);
}

#ifdef _PTHREAD_H
static void *start_scenario(void *scenario) {
  ((void (*)(void))scenario)();
  return 0;
}

/* glibc unmaps a stack of this size, and the thread's variables with it, when the thread ends.  */
static void run_in_thread(void (*scenario)(void)) {
  pthread_attr_t attributes;
  pthread_t thread;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, 256 << 20);
  if (pthread_create(&thread, &attributes, start_scenario, (void *)scenario) ||
      pthread_join(thread, 0))
    __builtin_trap();
}
#endif

#define RUN(name, call) (trace = 0, call, printf(#name " %016llx\n", trace))

int main(int argc, char **argv) {
  input = argc > 1 ? (u32)(argv[1][0] - '0') : 0;
  random_state = input;
  RUN_SCENARIOS
  return 0;
}
