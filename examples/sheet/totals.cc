#include "totals.h"

#include <algorithm>
#include <map>
#include <string>

value rounded(value number, rounding style) {
  switch (style) {
  case rounding::none:
    return number;
  case rounding::tens:
    return number / 10 * 10;
  case rounding::hundreds:
    return number / 100 * 100;
  case rounding::thousands:
    return number / 1000 * 1000;
  case rounding::percent:
    return number % 101;
  case rounding::flag:
    return number != 0;
  }
  return 0;
}

static value sum(value so_far, value next) { return so_far + next; }
static value highest(value so_far, value next) { return std::max(so_far, next); }
static value count_odd(value so_far, value next) { return so_far + next % 2; }

total_function find_total(const char *name) {
  static const std::map<std::string, total_function> totals{
      {"sum", sum}, {"max", highest}, {"odd", count_odd}};
  return totals.at(name);
}
