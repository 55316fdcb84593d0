// Threads allocate, resize, exchange and free blocks whose contents they verify, while threads
// start and exit, the heap is trimmed and the process forks. Arguments: the seed and the number of
// rounds.
#define _GNU_SOURCE
#include "check.h"

#include <malloc.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/wait.h>

enum { worker_count = 4, shared_count = 1 << 14, private_count = 1 << 11, step_count = 20'000 };

struct block {
  uint32_t bytes;
  uint32_t checksum;
  unsigned char payload[];
};

static struct block *_Atomic shared_blocks[shared_count];
static atomic_int running_count;
static pthread_key_t exit_key;
static long seed, round_count;

static uint64_t next_random(uint64_t *state) {
  *state = *state * 6364136223846793005 + 1442695040888963407;
  return *state >> 33;
}

// Few classes, so that pages fill up; and some blocks of any size.
static size_t choose_size(uint64_t *state) {
  static const size_t common_sizes[] = {16, 48, 200, 1000, 1024, 3000, 8192};
  const uint64_t value = next_random(state);
  return value % 8 < 7 ? common_sizes[value % 8] : sizeof(struct block) + 1 + value / 8 % 10'000;
}

static struct block *fill_block(struct block *block, size_t bytes) {
  CHECK(block && (uintptr_t)block % 16 == 0 && malloc_usable_size(block) >= bytes);
  block->bytes = bytes;
  block->checksum = (uintptr_t)block >> 4 ^ bytes;
  memset(block->payload, block->checksum | 1, bytes - sizeof *block);
  return block;
}

static void verify_payload(const struct block *block, size_t bytes) {
  for (size_t end = bytes - sizeof *block; end; end -= end > 256 ? 256 : end)
    CHECK(block->payload[end - 1] == (unsigned char)(block->checksum | 1));
}

static void verify_and_free(struct block *block) {
  if (!block)
    return;
  CHECK(block->checksum == (uint32_t)((uintptr_t)block >> 4 ^ block->bytes));
  verify_payload(block, block->bytes);
  free(block);
}

static struct block *create_block(uint64_t *state) {
  const size_t bytes = choose_size(state);
  switch (next_random(state) % 8) {
  case 0:
    unsigned char *zeroed = HIDE(calloc(bytes, 1));
    CHECK(zeroed && zeroed[0] == 0 && memcmp(zeroed, zeroed + 1, bytes - 1) == 0);
    return fill_block((struct block *)zeroed, bytes);
  case 1:
    const size_t old_bytes = choose_size(state);
    struct block *resized = realloc(fill_block(malloc(old_bytes), old_bytes), bytes);
    verify_payload(resized, old_bytes < bytes ? old_bytes : bytes);
    return fill_block(resized, bytes);
  case 2:
    return fill_block(malloc(48), 48);
  default:
    return fill_block(malloc(bytes), bytes);
  }
}

// Growing and shrinking phases alternate, so that pages become empty and change owners.
static void *run_steps(void *initial_state) {
  uint64_t state = (uintptr_t)initial_state;
  struct block *private_blocks[private_count] = {};
  const bool shrinks = next_random(&state) % 2;
  for (int step = 0; step < step_count; step++) {
    const uint64_t choice = next_random(&state);
    struct block **own = &private_blocks[choice % private_count];
    if (choice >> 28 & 1)
      *own = atomic_exchange(&shared_blocks[next_random(&state) % shared_count], *own);
    verify_and_free(*own);
    *own = shrinks && step % 16 ? nullptr : create_block(&state);
    if (choice % 8191 == 0)
      malloc_trim(0);
  }
  for (size_t index = 0; index < private_count; index++)
    verify_and_free(
        atomic_exchange(&shared_blocks[next_random(&state) % shared_count], private_blocks[index]));
  verify_and_free(pthread_getspecific(exit_key));
  pthread_setspecific(exit_key, create_block(&state));
  return nullptr;
}

// Runs after the runtime has taken the thread's heap away.
static void run_at_thread_exit(void *block) {
  verify_and_free(block);
  free_list(allocate_list(4000, 48));
}

static void *run_worker(void *index) {
  for (long round = 0; round < round_count; round++) {
    void *state = (void *)((seed * worker_count + (long)index) * 1'000'003 + round);
    pthread_t thread;
    if ((long)index % 2)
      run_steps(state);
    else
      CHECK(pthread_create(&thread, nullptr, run_steps, state) == 0 &&
            pthread_join(thread, nullptr) == 0);
  }
  running_count--;
  return nullptr;
}

// fflush takes the lock of the list of streams, and then that of each stream, under which getline
// allocates. fork takes the former after its prepare handlers.
static void *use_streams(void *) {
  static char text[3000] = {[0 ... 2998] = 'x', '\n'};
  FILE *stream = fmemopen(text, sizeof text, "r");
  while (running_count) {
    char *line = nullptr;
    size_t capacity = 0;
    rewind(stream);
    CHECK(getline(&line, &capacity, stream) > 0);
    free(line);
    fflush(nullptr);
    usleep(100);
  }
  return nullptr;
}

static void fork_and_allocate(long index) {
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);
    uint64_t state = index;
    for (size_t slot = index % 16; slot < shared_count; slot += 16) {
      verify_and_free(shared_blocks[slot]);
      shared_blocks[slot] = create_block(&state);
    }
    pthread_t thread;
    CHECK(pthread_create(&thread, nullptr, free_list, allocate_list(MIB / 4, 48)) == 0);
    pthread_join(thread, nullptr);
    if (index % 8 == 0)
      malloc_trim(0);
    for (size_t slot = index % 16; slot < shared_count; slot += 16)
      verify_and_free(shared_blocks[slot]);
    _exit(0);
  }
  int status = -1;
  CHECK(waitpid(child, &status, 0) == child && status == 0);
}

int main(int, char **argv) {
  seed = atol(argv[1]);
  round_count = atol(argv[2]);
  pthread_key_create(&exit_key, run_at_thread_exit);
  pthread_t threads[worker_count + 2];
  running_count = worker_count;
  for (long index = 0; index < worker_count + 2; index++)
    CHECK(pthread_create(&threads[index], nullptr, index < worker_count ? run_worker : use_streams,
                         (void *)index) == 0);
  for (long index = 0; running_count; index++)
    fork_and_allocate(index);
  for (int index = 0; index < worker_count + 2; index++)
    pthread_join(threads[index], nullptr);
  for (size_t slot = 0; slot < shared_count; slot++)
    verify_and_free(shared_blocks[slot]);
  // No block is lost, and no count has drifted.
  CHECK(mallinfo2().uordblks < MIB / 4);
}
