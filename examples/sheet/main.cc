// usage: sheet ROWS SEED
// Fills rows with random numbers, computes some more columns from each, and prints their totals.
#include "totals.h"

#include <cstdio>
#include <cstdlib>

struct column {
  std::unique_ptr<formula> content;
  rounding style;
  total_function add;
  value total = 0;
};

int main(int argc, char **argv) {
  if (argc != 3)
    return 2;
  column columns[] = {
      {parse_formula("ab*c+"), rounding::none, find_total("sum")},
      {parse_formula("ab+cd++e+"), rounding::tens, find_total("sum")},
      {parse_formula("a3*b5*+c-"), rounding::none, find_total("max")},
      {parse_formula("ef>gh>>"), rounding::percent, find_total("sum")},
      {parse_formula("ad^2*fg*+"), rounding::none, find_total("odd")},
      {parse_formula("h7+ba-*"), rounding::thousands, find_total("max")},
  };
  auto state = static_cast<value>(std::atol(argv[2]));
  row cells(8);
  for (long rows = std::atol(argv[1]); rows > 0; rows--) {
    state = state * 1664525 + 1013904223;
    cells[rows % cells.size()] = state >> 20;
    for (column &next : columns)
      next.total = next.add(next.total, rounded(next.content->evaluate(cells), next.style));
  }
  for (const column &next : columns)
    std::printf("%u\n", next.total);
}
