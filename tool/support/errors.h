// How the tool ends early. main() prints the message and sets the exit status.
#pragma once

#include "core/support/result.h"

#include <iostream>
#include <stdexcept>

namespace callheat {

// The call itself is wrong: exit status 2. Any other exception gives status 1.
struct usage_error : std::runtime_error {
  using runtime_error::runtime_error;
};

template <class T>
T unwrap_result(result<T> outcome) {
  if (!outcome)
    throw std::runtime_error(outcome.error().message);
  if constexpr (!std::is_void_v<T>)
    return std::move(*outcome);
}

inline void print_warning(const std::string &message) {
  std::cerr << "callheat: warning: " << message << '\n';
}

inline void print_progress(const std::string &message) {
  std::cerr << "callheat: " + message + '\n';
}

}  // namespace callheat
