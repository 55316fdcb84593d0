/* One indirect call with two hot targets.  */
static int up(int x) { return x + 1; }
static int down(int x) { return x - 1; }
int (*volatile operations[])(int) = {up, down};

int main(void) {
  int sum = 0;
  for (int i = 0; i < 1000000; i++)
    sum = operations[i % 1000 >= 700](sum);
  return sum != 400000;
}
