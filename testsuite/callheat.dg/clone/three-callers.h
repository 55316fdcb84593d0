// The test for a function `apply`, whose callers each bring a target of their own.
static word triple(word x) { return x * 3; }
static word fold(word x) { return x ^ x >> 9; }
static word bump(word x) { return x + 5; }

word test(int unseen) {
  word sum = unseen;
  for (word i = 0; i < RUNS; i++)
    sum = apply(bump, apply(fold, apply(triple, sum)));
  return sum;
}
