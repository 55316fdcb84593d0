// Splits a format of printf into the pieces that a fast path can write.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace callheat {

// The fast path writes a number of at most this many digits.
constexpr unsigned max_format_digits = 8;

enum class piece_kind : std::uint8_t {
  text,
  string,
  character,
  signed_decimal,
  unsigned_decimal,
  lower_hexadecimal,
  upper_hexadecimal,
};

struct format_piece {
  piece_kind kind = piece_kind::text;
  std::string text;
  unsigned argument_bits = 32;  // Of a number or character.
  unsigned min_digits = 1;      // From a width with the flag `0`.

  bool operator==(const format_piece &) const = default;
};

// Nothing if the format has more than four conversions, or any but %s, %c, %% and integers that are
// padded with zeros or not at all. None of those depends on the locale.
std::optional<std::vector<format_piece>> plan_format(std::string_view format);

}  // namespace callheat
