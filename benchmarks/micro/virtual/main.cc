// A loop with two small virtual calls on each object. The classes come in a shuffled order that
// repeats after `period` objects.
#include "shape.h"

#include <cstdio>
#include <cstdlib>

int main(int, char **argv) {
  constexpr unsigned count = 1024;
  const unsigned rounds = std::strtoul(argv[1], nullptr, 10);
  const unsigned period = std::strtoul(argv[2], nullptr, 10);
  static shape *shapes[count];
  unsigned state = 1;
  for (unsigned index = 0; index < count; index++) {
    state = index % period ? state * 1103515245 + 12345 : 1;
    shapes[index] = make_shape(period == 4 ? index : state >> 16, index);
  }
  unsigned sum = 0;
  for (unsigned round = 0; round < rounds; round++)
    for (const shape *item : shapes)
      sum += item->area() + item->edges();
  std::printf("%u\n", sum);
}
