/* The start of every random program's header.  The C library is declared here because parsing its
   headers would take longer than compiling the program.  */
typedef unsigned u32;
typedef unsigned long long u64;
typedef __SIZE_TYPE__ size_t;

#ifdef __cplusplus
#define NOTHROW noexcept
#define EXTERN_C extern "C"
extern "C" {
#else
#define NOTHROW
#define EXTERN_C extern
#endif
int printf(const char *, ...);
__attribute__((noreturn)) void exit(int) NOTHROW;
void *malloc(size_t) NOTHROW, *calloc(size_t, size_t) NOTHROW, *realloc(void *, size_t) NOTHROW;
void *aligned_alloc(size_t, size_t) NOTHROW, free(void *) NOTHROW;
int posix_memalign(void **, size_t, size_t) NOTHROW;
void *memcpy(void *, const void *, size_t) NOTHROW, *memmove(void *, const void *, size_t) NOTHROW;
void *memset(void *, int, size_t) NOTHROW;
int memcmp(const void *, const void *, size_t) NOTHROW;
int strcmp(const char *, const char *) NOTHROW, strncmp(const char *, const char *, size_t) NOTHROW;
size_t strlen(const char *) NOTHROW;
int toupper(int) NOTHROW, tolower(int) NOTHROW, isalpha(int) NOTHROW, isupper(int) NOTHROW;
#ifdef __cplusplus
}
#endif

typedef struct { int integer; float real; } pair; /* Passed and returned in registers.  */
typedef struct { u64 word[5]; } big;              /* Passed and returned in memory.  */

extern u64 trace;
extern u32 input; /* 0 in training, otherwise 1 or 2.  */
u32 next_random(void) NOTHROW;
u32 choose_random_index(u64 distribution, u32 count) NOTHROW;
u32 choose_periodic_index(u64 distribution, u32 count) NOTHROW;
/* Stores VALUE at BUFFER.  The optimizer cannot see the body, so BUFFER escapes.  */
void store_opaque(void *buffer, u32 value) NOTHROW;

static inline void record(u64 value) { trace = (trace ^ value) * 0x100000001b3ull + (trace >> 47); }
static inline int get_sign(int value) { return (value > 0) - (value < 0); }
static inline pair make_pair(u32 x) { pair p = {(int)(x >> 1), (float)(x & 255)}; return p; }
static inline big make_big(u32 x) { big b = {{x, 1, x * 3ull, 2, ~x}}; return b; }
static inline u64 fold_pair(pair p) { return (u64)p.integer + (u64)p.real; }
static inline u64 fold_big(big b) {
  return b.word[0] + b.word[1] * 3 + b.word[2] * 5 + b.word[3] * 7 + b.word[4] * 11;
}

/* Statements that make a function too large for GCC's inliner, but not for callheat's.  */
#define MIX(v, n) v = (v ^ v >> ((n) % 13 + 1)) * (2 * (n) + 1);
#define MIX4(v, n) MIX(v, n) MIX(v, n + 1) MIX(v, n + 2) MIX(v, n + 3)
#define MIX16(v) MIX4(v, 1) MIX4(v, 5) MIX4(v, 9) MIX4(v, 13)

/* Whether this run's input is not the training input.  An ifunc resolver runs before relocation
   ends and can call nothing, so the harness also passes this as the parity of RLIMIT_NOFILE.  */
__attribute__((always_inline, no_sanitize("address", "thread", "undefined")))
static inline bool is_untrained_input(void) {
  u64 limits[2];
  long result = 97; /* SYS_getrlimit */
  __asm__ volatile("syscall" : "+a"(result), "=m"(limits) : "D"(7), "S"(limits) : "rcx", "r11");
  return limits[0] & 1;
}
