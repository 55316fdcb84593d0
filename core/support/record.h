// A record lists its fields once; core/support/record-json.h stores it as an array of them.
#pragma once

#include <tuple>

#define CALLHEAT_FIELDS(...)                                                                       \
  auto fields() { return std::tie(__VA_ARGS__); }                                                  \
  auto fields() const { return std::tie(__VA_ARGS__); }
