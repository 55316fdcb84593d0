/* One indirect call, inlined into two callers that give it different targets.  */
typedef int (*operation)(int);

__attribute__((noipa)) static int up(int x) { return x + 1; }
__attribute__((noipa)) static int down(int x) { return x - 1; }
__attribute__((noipa)) static int twice(int x) { return x * 2 % 1000; }

operation volatile operations[] = {up, down, twice};

static inline int apply(int which, int x) {
  return operations[which](x) + 1;
}

__attribute__((noipa)) int mixed(int x) {
  for (int i = 0; i < 1000; i++)
    x = apply((i % 100 >= 40) + (i % 100 >= 75), x);
  return x;
}

__attribute__((noipa)) int steady(int x) {
  for (int i = 0; i < 500; i++)
    x = apply(1, x);
  return x;
}

int main(void) {
  int x = mixed(0);
  return steady(x) != x;
}
