static int up(int x) { return x + 3; }
static int down(int x) { return x - 1; }
static int twice(int x) { return x * 2 % 1001; }
int (*volatile steps[])(int) = {up, down, twice};

int shuffle(int kind, int x) {
  switch (kind) {
  case 0: return x + 7;
  case 1: return x ^ 21;
  case 2: return x / 3;
  case 3: return x % 89;
  case 4: return x & 510;
  case 5: return 1000 - x;
  }
  return x;
}
