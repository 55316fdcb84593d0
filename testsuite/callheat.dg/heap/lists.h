// Two lists whose nodes are allocated by turns. One is walked again and again, the other never.
// A test supplies hot_block and cold_block. Whether the lists share pages goes to standard error.
#include "test.h"
#include <stdio.h>
#include <stdlib.h>

#define NODES 8000
#define COLD_NODES (4 * NODES)
struct node {
  struct node *next;
  word values[7];
};

#ifdef LISTS_HERE
INLINE void *hot_block(void);
INLINE void *cold_block(void);
INLINE void release(void *block);

static int by_value(const void *a, const void *b) {
  return (*(const word *)a > *(const word *)b) - (*(const word *)a < *(const word *)b);
}

OPAQUE static word walk(const struct node *at) {
  word sum = 0;
  for (; at; at = at->next)
    sum += at->values[0];
  return sum;
}

word test(int unseen) {
  static word hot_pages[NODES];
  static void *cold[COLD_NODES];
  struct node *hot = 0;
  for (word i = 0; i < NODES; i++) {
    struct node *added = (struct node *)hot_block();
    added->next = hot;
    added->values[0] = i + unseen;
    hot = added;
    hot_pages[i] = (word)added / 4096;
    for (word at = i; at < COLD_NODES; at += NODES)
      cold[at] = cold_block();
  }
  word sum = 0, shared = 0;
  for (int round = 0; round < 300; round++)
    sum += walk(hot);
  qsort(hot_pages, NODES, sizeof(word), by_value);
  for (word i = 0; i < COLD_NODES; i++) {
    const word page = (word)cold[i] / 4096;
    shared += bsearch(&page, hot_pages, NODES, sizeof(word), by_value) != 0;
    release(cold[i]);
  }
  while (hot) {
    struct node *next = hot->next;
    release(hot);
    hot = next;
  }
  fputs(shared == 0 ? "apart\n" : shared > COLD_NODES / 2 ? "mixed\n" : "partly\n", stderr);
  return sum;
}
#endif
