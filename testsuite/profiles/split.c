/* GCC splits off the calls after the loop, and rescales their counts as it does.  */
volatile int sink;
__attribute__((noipa)) void step(int x) { sink += x; }
void (*volatile hook)(int) = step;

void unref(int *references, int k) {
  step(k);
  if (--*references == 0) {
    for (int i = 0; i < k; i++)
      hook(i);
    step(1), step(2), step(3), hook(4), step(5), hook(6), step(7), step(8), hook(9);
  }
}

int main(void) {
  for (int i = 0; i < 1000; i++) {
    int references = 1 + i % 3;
    unref(&references, i % 7);
    step(i);
    unref(&references, 2);
  }
}
