/* One call with three targets in another unit, a switch, and a hot and a cold heap context.  */
#include <stdio.h>
#include <stdlib.h>

extern int (*volatile steps[])(int);
int shuffle(int kind, int x);

struct node { struct node *next; int data[30]; };

__attribute__((noinline)) static struct node *push(struct node *next) {
  struct node *node = malloc(sizeof *node);
  node->next = next;
  node->data[0] = 1;
  return node;
}

__attribute__((noinline)) static int dispatch(int i, int x) {
  return steps[(i % 10 >= 5) + (i % 10 >= 8)](x) % 5000;
}

struct node *busy, *idle;

int main(void) {
  int x = 0;
  for (int i = 0; i < 4000; i++)
    busy = push(busy);
  for (int i = 0; i < 12000; i++)
    idle = push(idle);
  for (int round = 0; round < 200; round++)
    for (const struct node *node = busy; node; node = node->next)
      x += node->data[0];
  for (int i = 0; i < 100000; i++)
    x = shuffle(i % 16 < 10 ? 0 : i % 16 - 10, dispatch(i, x));
  printf("%d\n", x);
  return 0;
}
