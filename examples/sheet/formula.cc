#include "formula.h"

#include <algorithm>
#include <functional>

namespace {

struct constant : formula {
  explicit constant(value number) : number(number) {}
  value evaluate(const row &) const override { return number; }
  value number;
};

struct reference : formula {
  explicit reference(std::size_t column) : column(column) {}
  value evaluate(const row &cells) const override { return cells[column]; }
  std::size_t column;
};

template <class Operation>
struct binary : formula {
  value evaluate(const row &cells) const override {
    return Operation()(left->evaluate(cells), right->evaluate(cells));
  }
  std::unique_ptr<formula> left, right;
};

struct larger {
  value operator()(value a, value b) const { return std::max(a, b); }
};

template <class Operation>
void combine(std::vector<std::unique_ptr<formula>> &stack) {
  auto node = std::make_unique<binary<Operation>>();
  node->right = std::move(stack.back());
  stack.pop_back();
  node->left = std::move(stack.back());
  stack.back() = std::move(node);
}

}  // namespace

std::unique_ptr<formula> parse_formula(const char *postfix) {
  std::vector<std::unique_ptr<formula>> stack;
  for (; *postfix; postfix++)
    switch (*postfix) {
    case '+':
      combine<std::plus<value>>(stack);
      break;
    case '-':
      combine<std::minus<value>>(stack);
      break;
    case '*':
      combine<std::multiplies<value>>(stack);
      break;
    case '^':
      combine<std::bit_xor<value>>(stack);
      break;
    case '>':
      combine<larger>(stack);
      break;
    default:
      if (*postfix >= 'a')
        stack.push_back(std::make_unique<reference>(*postfix - 'a'));
      else
        stack.push_back(std::make_unique<constant>(*postfix - '0'));
    }
  return std::move(stack.back());
}
