/* The shared loop. */
__attribute__((noinline)) unsigned fold(const unsigned *values, int count, unsigned (*step)(unsigned)) {
  unsigned sum = 0;
  for (int index = 0; index < count; index++)
    sum += step(values[index]);
  return sum;
}
