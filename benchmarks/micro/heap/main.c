/* Walks a list of 200,000 hot nodes, allocated among nine times as many cold ones. */
#include <stdio.h>
#include <stdlib.h>

void *zeroed_alloc(size_t bytes);

struct node {
  struct node *next;
  unsigned long value, spare[2];
};
struct node *cold;

int main(int argc, char **argv) {
  const long rounds = argc > 1 ? strtol(argv[1], NULL, 10) : 0;
  struct node *hot = NULL;
  for (unsigned long index = 0; index < 200000; index++) {
    struct node *node = zeroed_alloc(sizeof *node);
    *node = (struct node){hot, index, {0}};
    hot = node;
    for (int other = 0; other < 9; other++) {
      node = zeroed_alloc(sizeof *node);
      node->next = cold;
      cold = node;
    }
  }
  unsigned long sum = 0;
  for (long round = 0; round < rounds; round++)
    for (const struct node *node = hot; node; node = node->next)
      sum += node->value ^ round;
  printf("%lu\n", sum);
  return 0;
}
