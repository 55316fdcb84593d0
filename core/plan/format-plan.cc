#include "core/plan/format-plan.h"

namespace callheat {
namespace {

bool consume_prefix(std::string_view &format, std::string_view prefix) {
  const bool is_present = format.starts_with(prefix);
  format.remove_prefix(is_present ? prefix.size() : 0);
  return is_present;
}

// `format` starts after the percent sign.
std::optional<format_piece> consume_conversion(std::string_view &format) {
  if (consume_prefix(format, "s"))
    return format_piece{piece_kind::string};
  if (consume_prefix(format, "c"))
    return format_piece{piece_kind::character};
  format_piece piece;
  for (unsigned digits = 2; digits <= max_format_digits && piece.min_digits == 1; digits++)
    if (consume_prefix(format, "0" + std::to_string(digits)))
      piece.min_digits = digits;
  for (const char *modifier : {"ll", "l", "z", "j", "t"})
    if (piece.argument_bits == 32 && consume_prefix(format, modifier))
      piece.argument_bits = 64;
  using enum piece_kind;
  for (const auto &[letter, kind] : {std::pair{"d", signed_decimal},
                                     {"i", signed_decimal},
                                     {"u", unsigned_decimal},
                                     {"x", lower_hexadecimal},
                                     {"X", upper_hexadecimal}})
    if (consume_prefix(format, letter)) {
      piece.kind = kind;
      return piece;
    }
  return std::nullopt;
}

}  // namespace

std::optional<std::vector<format_piece>> plan_format(std::string_view format) {
  constexpr unsigned max_conversion_count = 4;
  std::vector<format_piece> pieces;
  for (unsigned conversion_count = 0; !format.empty();) {
    const char byte = format.front();
    format.remove_prefix(1);
    if (byte != '%' || consume_prefix(format, "%")) {
      if (pieces.empty() || pieces.back().kind != piece_kind::text)
        pieces.emplace_back();
      pieces.back().text += byte;
    } else if (const auto piece = consume_conversion(format);
               piece && ++conversion_count <= max_conversion_count) {
      pieces.push_back(*piece);
    } else {
      return std::nullopt;
    }
  }
  return pieces;
}

}  // namespace callheat
