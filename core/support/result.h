// Errors as values. core/ never prints; the plugin and the tool report what it returns.
#pragma once

#include <expected>
#include <string>
#include <utility>

namespace callheat {

// One sentence for the user, without a final period, that names the file or option and the cause.
struct failure {
  std::string message;
};

template <class T = void>
using result = std::expected<T, failure>;

inline std::unexpected<failure> make_failure(std::string message) {
  return std::unexpected(failure{std::move(message)});
}

}  // namespace callheat
