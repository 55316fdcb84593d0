// The formulas of a small spreadsheet.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

using value = std::uint32_t;
using row = std::vector<value>;

struct formula {
  virtual ~formula() = default;
  virtual value evaluate(const row &cells) const = 0;
};

// From postfix text: a to h are cells, digits are constants, and + - * ^ > take two operands.
std::unique_ptr<formula> parse_formula(const char *postfix);
