// The test for a table of four, `operations`.
word test(int unseen) {
  word sum = 1;
  for (word i = 0; i < RUNS; i++)
    sum = operations[pick(i, unseen)](sum);
  return sum;
}
