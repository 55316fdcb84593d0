// Threads that share call sites, a switch and allocation contexts, to run the runtimes on.
#include <cstdlib>
#include <thread>
#include <vector>

static int up(int x) { return x + 1; }
static int down(int x) { return x - 1; }
static int (*volatile steps[])(int) = {up, down};

static void work() {
  std::vector<int *> blocks;
  int sum = 0;
  for (int i = 0; i < 20000; i++) {
    blocks.push_back(new int(steps[i % 2](i)));
    switch (i % 5) {
    case 0:
      sum += *blocks.back();
      break;
    case 1:
      sum ^= i;
      break;
    case 2:
      sum /= 2;
      break;
    case 3:
      sum -= *blocks.front();
      break;
    case 4:
      sum %= 1000;
      break;
    }
  }
  for (const int *block : blocks)
    delete block;
  if (sum > 1000)
    std::abort();
}

int main() {
  std::thread threads[] = {std::thread(work), std::thread(work), std::thread(work)};
  for (std::thread &thread : threads)
    thread.join();
}
