// Hinted and plain blocks are aligned, also when the size is a multiple of the alignment.
// { dg-options "-std=c++17" }
// { dg-setup -heap yes -set aggressive }
//   { dg-final { count-calls callheat_hinted_call > 0 } }
#include "test.h"
#include <malloc.h>
#include <new>
#include <stdlib.h>

static void *blocks[4 * 2000];

word test(int unseen) {
  word count = 0;
  for (word i = 0; i < 2000; i++) {
    const word alignment = word{8} << i % 10;
    const word bytes = alignment * (1 + percent(i) % (unseen ? 20 : 3));
    blocks[count++] = aligned_alloc(alignment, bytes);
    blocks[count++] = memalign(alignment, bytes);
    blocks[count++] = operator new (bytes, std::align_val_t{alignment});
    CHECK(posix_memalign(&blocks[count++], alignment, bytes) == 0);
    for (word at = count - 4; at < count; at++)
      CHECK(HIDE(word(blocks[at])) % alignment == 0 && malloc_usable_size(blocks[at]) >= bytes);
  }
  // A hot block, beside which the others count as cold.
  volatile word *busy = HIDE(new word());
  for (word i = 0; i < 10 * RUNS; i++)
    *busy = *busy + i;
  for (void *block : blocks)
    free(block);
  return *busy;
}
