// A fast path for sprintf and snprintf with a constant format. It first measures every piece, and
// falls back unless the whole text fits; then it writes exactly the bytes that the call would.
#include "core/plan/format-plan.h"

#include "gimple/emit/declare.h"
#include "gimple/emit/fast-path.h"
#include "gimple/inspect/walk.h"
#include "gimple/library/library-paths.h"

namespace callheat {
namespace {

constexpr std::uint64_t each_byte = 0x0101010101010101;

struct format_call {
  tree destination;
  tree size = NULL_TREE;         // snprintf's.
  tree object_size = NULL_TREE;  // A fortified call's.
  std::vector<format_piece> pieces;
  std::vector<tree> arguments;  // For each piece; a text has its own address.
};

bool has_expected_type(const format_piece &piece, tree argument) {
  const tree type = TREE_TYPE(argument);
  if (piece.kind == piece_kind::string)
    return POINTER_TYPE_P(type) && ADDR_SPACE_GENERIC_P(TYPE_ADDR_SPACE(TREE_TYPE(type)));
  return INTEGRAL_TYPE_P(type) && TYPE_PRECISION(type) == piece.argument_bits;
}

std::optional<format_call> parse_call(const library_call &subject) {
  const std::vector<tree> arguments = list_arguments(subject.statement);
  auto next = arguments.begin();
  format_call call{*next++};
  if (subject.function == library_function::snprintf)
    call.size = *next++;
  if (fndecl_built_in_p(gimple_call_fndecl(subject.statement), BUILT_IN_SPRINTF_CHK,
                        BUILT_IN_SNPRINTF_CHK)) {
    call.object_size = next[1];  // It follows a flag about %n.
    next += 2;
  }
  const auto pieces = find_constant_string(*next++).and_then(plan_format);
  if (!pieces)
    return std::nullopt;
  call.pieces = *pieces;
  for (const format_piece &piece : call.pieces)
    if (piece.kind == piece_kind::text)
      call.arguments.push_back(build_string_literal(piece.text.c_str()));
    else if (next != arguments.end() && has_expected_type(piece, *next))
      call.arguments.push_back(*next++);
    else
      return std::nullopt;
  return call;
}

// The eight digits of a number below 10^8, most significant in the lowest byte. Each step divides
// all lanes at once, by a multiplication and a shift.
tree emit_decimal_digits(emitter &code, tree number) {
  struct step {
    std::uint64_t divisor, multiplier, shift, mask, lane_bits;
  };
  for (const step &next :
       {step{10000, 109951163, 40, 0xffff, 32}, step{100, 10486, 20, 0x0000007f0000007f, 16},
        step{10, 103, 10, 0x000f000f000f000f, 8}}) {
    const tree product = code.emit_operation(MULT_EXPR, number, next.multiplier);
    const tree quotients = code.emit_operation(
        BIT_AND_EXPR, code.emit_operation(RSHIFT_EXPR, product, next.shift), next.mask);
    const tree remainders = code.emit_operation(
        MINUS_EXPR, number, code.emit_operation(MULT_EXPR, quotients, next.divisor));
    number = code.emit_operation(BIT_IOR_EXPR, quotients,
                                 code.emit_operation(LSHIFT_EXPR, remainders, next.lane_bits));
  }
  return number;
}

// The same for a number below 16^8.
tree emit_hexadecimal_digits(emitter &code, tree number) {
  for (const auto &[lane_bits, mask] :
       {std::pair<unsigned, std::uint64_t>{32, 0xffff}, {16, 0xff000000ff}, {8, 0xf000f000f000f}}) {
    const tree high = code.emit_operation(
        BIT_AND_EXPR, code.emit_operation(RSHIFT_EXPR, number, lane_bits / 2), mask);
    const tree low = code.emit_operation(BIT_AND_EXPR, number, mask);
    number =
        code.emit_operation(BIT_IOR_EXPR, high, code.emit_operation(LSHIFT_EXPR, low, lane_bits));
  }
  return number;
}

tree emit_digit_characters(emitter &code, tree digits, piece_kind kind) {
  const tree characters = code.emit_operation(PLUS_EXPR, digits, '0' * each_byte);
  if (kind != piece_kind::lower_hexadecimal && kind != piece_kind::upper_hexadecimal)
    return characters;
  const tree carries = code.emit_operation(PLUS_EXPR, digits, 6 * each_byte);
  const tree is_letter =
      code.emit_operation(BIT_AND_EXPR, code.emit_operation(RSHIFT_EXPR, carries, 4), each_byte);
  const std::uint64_t distance = (kind == piece_kind::lower_hexadecimal ? 'a' : 'A') - '9' - 1;
  return code.emit_operation(PLUS_EXPR, characters,
                             code.emit_operation(MULT_EXPR, is_letter, distance));
}

struct measured_piece {
  tree length;                         // A word.
  std::function<void(tree)> write_at;  // Takes the address.
};

void store_byte(emitter &code, tree value, tree address) {
  code.emit_store(code.emit_conversion(unsigned_char_type_node, value), address);
}

measured_piece measure_number(fast_path &path, const format_piece &piece, tree argument) {
  const bool is_signed = piece.kind == piece_kind::signed_decimal;
  const bool is_decimal = is_signed || piece.kind == piece_kind::unsigned_decimal;
  tree number = path.convert_to_word(path.emit_conversion(
      build_nonstandard_integer_type(piece.argument_bits, !is_signed), argument));
  tree sign_length = build_word_constant(0);
  // A sign would count towards the width, so a padded negative number falls back.
  if (is_signed && piece.min_digits == 1) {
    sign_length = path.emit_operation(RSHIFT_EXPR, number, 63);
    number = path.emit_operation(
        PLUS_EXPR, path.emit_operation(BIT_XOR_EXPR, number, path.emit_negation(sign_length)),
        sign_length);
  }
  path.require_condition(LT_EXPR, number,
                         build_word_constant(is_decimal ? 100'000'000 : 1ULL << 32),
                         profile_probability::very_likely());
  const tree digits = (is_decimal ? emit_decimal_digits : emit_hexadecimal_digits)(path, number);
  const tree marked = path.emit_operation(
      BIT_IOR_EXPR, digits, 1ULL << BITS_PER_UNIT * (max_format_digits - piece.min_digits));
  const tree zero_count = path.emit_operation(RSHIFT_EXPR, path.count_trailing_zeros(marked), 3);
  const tree digit_count =
      path.emit_operation(MINUS_EXPR, build_word_constant(max_format_digits), zero_count);
  // The sign and the leading zeros are all stored where the first digit then overwrites them.
  const auto write_number = [=, &path, kind = piece.kind](tree address) {
    if (is_signed)
      store_byte(path, build_word_constant('-'), address);
    address = path.advance_pointer(address, sign_length);
    const tree characters = emit_digit_characters(path, digits, kind);
    for (std::uint64_t index = 0; index < max_format_digits; index++) {
      const tree offset = path.emit_operation(
          MINUS_EXPR, path.emit_operation(MAX_EXPR, zero_count, index), zero_count);
      const tree target = path.advance_pointer(address, offset);
      store_byte(path, path.emit_operation(RSHIFT_EXPR, characters, index * BITS_PER_UNIT), target);
    }
  };
  return {path.emit_operation(PLUS_EXPR, digit_count, sign_length), write_number};
}

measured_piece measure_piece(fast_path &path, const format_piece &piece, tree argument) {
  if (piece.kind == piece_kind::character)
    return {build_word_constant(1),
            [=, &path](tree address) { store_byte(path, argument, address); }};
  if (piece.kind != piece_kind::text && piece.kind != piece_kind::string)
    return measure_number(path, piece, argument);
  const tree source = path.emit_copy(const_ptr_type_node, unshare_expr(argument));
  tree length = build_word_constant(piece.text.size());
  if (piece.kind == piece_kind::string) {
    path.require_nonnull(source);
    length = path.emit_call(builtin_decl_explicit(BUILT_IN_STRLEN), {source});
  }
  // Programs append with sprintf (text, "%s...", text), which glibc allows.
  const tree copy =
      builtin_decl_explicit(piece.kind == piece_kind::text ? BUILT_IN_MEMCPY : BUILT_IN_MEMMOVE);
  return {length, [=, &path](tree address) { path.emit_call(copy, {address, source, length}); }};
}

void emit_format(gcall *statement, const format_call &call) {
  fast_path path(statement);
  std::vector<measured_piece> pieces;
  tree length = path.emit_assignment(build_word_constant(0));
  for (const auto &[piece, argument] : std::views::zip(call.pieces, call.arguments))
    length = path.emit_operation(PLUS_EXPR, length,
                                 pieces.emplace_back(measure_piece(path, piece, argument)).length);
  const profile_probability likely = profile_probability::very_likely();
  for (const tree limit : {build_word_constant(INT_MAX), call.size, call.object_size})
    if (limit)
      path.require_condition(LT_EXPR, length, path.convert_to_word(limit), likely);
  if (call.size && call.object_size) {
    const tree size = path.convert_to_word(call.size);
    path.require_condition(LE_EXPR, size, path.convert_to_word(call.object_size), likely);
  }
  tree address = path.emit_copy(ptr_type_node, unshare_expr(call.destination));
  for (const measured_piece &piece : pieces) {
    piece.write_at(address);
    address = path.advance_pointer(address, piece.length);
  }
  store_byte(path, build_word_constant(0), address);
  path.yield_value(length);
}

}  // namespace

std::optional<library_path> plan_string_format(const library_call &subject) {
  constexpr std::uint64_t size_per_piece = 30;
  const std::optional<format_call> call = parse_call(subject);
  if (!call || std::ranges::any_of(std::array{BUILT_IN_STRLEN, BUILT_IN_MEMCPY, BUILT_IN_MEMMOVE},
                                   std::not_fn(builtin_decl_implicit_p)))
    return std::nullopt;
  return library_path{"for its constant format", subject.site.count,
                      size_per_piece * call->pieces.size(),
                      [statement = subject.statement, call] { emit_format(statement, *call); }};
}

}  // namespace callheat
