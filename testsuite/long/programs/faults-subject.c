/* Each run makes 3000 calls to up and 1000 to down from one site, prints, and exits with 7.
   With an argument, it ends by SIGKILL instead.  */
int printf(const char *, ...);
void *calloc(__SIZE_TYPE__, __SIZE_TYPE__);
void free(void *);
int raise(int);

static int up(int x) { return x + 1; }
static int down(int x) { return x - 1; }
int (*volatile steps[])(int) = {up, down};
int *volatile sum;

int main(int argc, char **) {
  sum = calloc(1, sizeof *sum);
  for (int i = 0; i < 4000; i++)
    *sum = steps[i % 4 == 0](*sum);
  printf("%d\n", *sum);
  free(sum);
  return argc > 1 ? raise(9) : 7;
}
