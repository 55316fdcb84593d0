// std::string's larger members are inlined where they are hot, and no module exports them.
// { dg-options "-std=c++17 -Wall -Wextra -Werror" }
// { dg-build on -flags {-g -rdynamic} }
//   { dg-final { count-calls _ZNSt7__cxx1112basic_string.*_M_append.* == 0 } }
//   { dg-final { scan-symbol-not { [TW] _ZNSt7__cxx1112basic_string[^.]*$} } }
// { dg-build c++20 -flags -std=c++20 }
//   { dg-final { scan-remark {expanded call to memcpy} } }
//   { dg-final { count-calls _ZNSt7__cxx1112basic_string.*_M_append.* == 0 } }
// { dg-build library -library other -flags -DLIBRARY }
//   { dg-final { count-calls _ZNSt7__cxx1112basic_string.*_M_append.* == 0 } }
//   { dg-final { same-exports } }
// { dg-build off -train-set string-templates=off -lto no }
//   { dg-final { count-calls _ZNSt7__cxx1112basic_string.*_M_append.* == 100000 } }
#include "test.h"
#include <stdexcept>
#include <string>

#if defined UNIT_other || !defined LIBRARY
word test(int unseen) {
  std::string text;
  for (word i = 0; i < RUNS; i++)
    text.append(HIDE(&"abcdef"[0]), 1 + i % 6);
  try {
    if (unseen)
      text.reserve(HIDE(text.max_size()) + 1);
  } catch (const std::length_error &) {
    text.replace(1, 2, HIDE(&"12345"[0]), 5);
  }
  return text.size() + text[3];
}
#endif
