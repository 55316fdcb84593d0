// Fast paths for short lengths of memcpy, memmove, memset and memcmp.
#include "gimple/emit/fast-path.h"
#include "gimple/inspect/walk.h"
#include "gimple/library/library-paths.h"

namespace callheat {
namespace {

tree build_chunk_type(unsigned width) {
  return width == 16 ? build_vector_type(uint64_type_node, 2)
                     : build_nonstandard_integer_type(width * BITS_PER_UNIT, true);
}

// Accesses of one width that together cover every length of the class, in rising order.
std::vector<tree> emit_chunk_offsets(emitter &code, tree length, const length_class &lengths,
                                     unsigned width) {
  std::vector<tree> offsets{size_zero_node};
  if (width == 1)
    offsets.push_back(code.emit_operation(RSHIFT_EXPR, length, 1));
  if (width < lengths.width)
    offsets.insert(offsets.end(),
                   {size_int(width), code.emit_operation(MINUS_EXPR, length, 2 * width)});
  offsets.push_back(code.emit_operation(MINUS_EXPR, length, width));
  return offsets;
}

std::vector<tree> load_chunks(emitter &code, tree pointer, const std::vector<tree> &offsets,
                              unsigned width) {
  std::vector<tree> chunks;
  for (const tree offset : offsets)
    chunks.push_back(
        code.emit_load(build_chunk_type(width), code.advance_pointer(pointer, offset)));
  return chunks;
}

bool is_only_compared_with_zero(tree value) {
  if (!value || TREE_CODE(value) != SSA_NAME)
    return false;
  imm_use_iterator next;
  use_operand_p use;
  FOR_EACH_IMM_USE_FAST(use, next, value) {
    const gimple *user = USE_STMT(use);
    if (is_gimple_debug(user))
      continue;
    const bool is_test = gimple_code(user) == GIMPLE_COND;
    if (!is_test && !is_gimple_assign(user))
      return false;
    const tree_code code = is_test ? gimple_cond_code(user) : gimple_assign_rhs_code(user);
    if ((code != EQ_EXPR && code != NE_EXPR) ||
        !integer_zerop(is_test ? gimple_cond_rhs(user) : gimple_assign_rhs2(user)))
      return false;
  }
  return true;
}

tree emit_inequality(emitter &code, const std::vector<tree> &left, const std::vector<tree> &right) {
  tree bits = code.emit_operation(BIT_XOR_EXPR, left[0], right[0]);
  for (std::size_t index = 1; index < left.size(); index++)
    bits = code.emit_operation(BIT_IOR_EXPR, bits,
                               code.emit_operation(BIT_XOR_EXPR, left[index], right[index]));
  return code.emit_comparison(NE_EXPR, bits, build_zero_cst(TREE_TYPE(bits)));
}

// The difference of the first bytes that differ, found without a branch.
tree emit_first_difference(emitter &code, const std::vector<tree> &left,
                           const std::vector<tree> &right) {
  tree first = code.convert_to_word(left.back());
  tree second = code.convert_to_word(right.back());
  for (std::size_t index = left.size() - 1; index-- > 0;) {
    const tree left_chunk = code.convert_to_word(left[index]);
    const tree right_chunk = code.convert_to_word(right[index]);
    const tree differs = code.emit_comparison(NE_EXPR, left_chunk, right_chunk);
    first = code.emit_select(differs, left_chunk, first);
    second = code.emit_select(differs, right_chunk, second);
  }
  const tree bits = code.emit_operation(
      BIT_IOR_EXPR, code.emit_operation(BIT_XOR_EXPR, first, second), 1ULL << 63);
  const tree shift = code.emit_operation(BIT_AND_EXPR, code.count_trailing_zeros(bits), 56);
  const auto extract_byte = [&](tree chunk) {
    return code.emit_conversion(
        integer_type_node, code.emit_conversion(unsigned_char_type_node,
                                                code.emit_operation(RSHIFT_EXPR, chunk, shift)));
  };
  const tree left_chunk = extract_byte(first);
  return code.emit_operation(MINUS_EXPR, left_chunk, extract_byte(second));
}

tree emit_repeated_byte(emitter &code, tree byte, unsigned width) {
  const tree word = code.convert_to_word(code.emit_conversion(unsigned_char_type_node, byte));
  return code.emit_conversion(build_chunk_type(width),
                              code.emit_operation(MULT_EXPR, word, 0x0101010101010101ULL));
}

// Starts a path that is taken for the lengths of one class, and returns the length.
tree require_length(fast_path &path, const gcall *call, const length_class &lengths,
                    profile_probability taken) {
  const tree length = path.emit_conversion(sizetype, gimple_call_arg(call, 2));
  path.require_condition(LE_EXPR, path.emit_operation(MINUS_EXPR, length, lengths.low),
                         size_int(lengths.high - lengths.low), taken);
  return length;
}

// Returns the call's result.
using chunk_emitter =
    std::function<tree(emitter &, const std::vector<tree> &offsets, unsigned width)>;

// `max_width` is the widest access in bytes; a class of twice that width takes four accesses.
std::optional<library_path> plan_block_path(const library_call &call, unsigned max_width,
                                            tree empty_result, chunk_emitter emit_chunks) {
  constexpr std::uint64_t class_size = 12;
  // GCC expands a constant length itself, and a fortified call is still to be checked for overflow.
  if (TREE_CODE(gimple_call_arg(call.statement, 2)) == INTEGER_CST ||
      gimple_call_num_args(call.statement) > 3)
    return std::nullopt;
  const std::vector<length_class> classes =
      plan_length_classes(call.site, 2 * max_width, call.opts);
  library_path plan{"", 0, class_size * classes.size()};
  for (const length_class &lengths : classes) {
    plan.method += std::format("{}{} to {}", plan.method.empty() ? "for lengths " : ", ",
                               lengths.low, lengths.high);
    plan.count += lengths.count;
  }
  if (!classes.empty())
    plan.emit = [=] {
      std::uint64_t remaining = call.site.count;
      for (const length_class &lengths : classes) {
        fast_path path(call.statement);
        const tree length = require_length(path, call.statement, lengths,
                                           compute_probability(lengths.count, remaining));
        const unsigned width = std::min(lengths.width, max_width);
        path.yield_value(
            lengths.high == 0
                ? empty_result
                : emit_chunks(path, emit_chunk_offsets(path, length, lengths, width), width));
        remaining -= lengths.count;
      }
    };
  return plan;
}

tree store_chunks(emitter &code, tree destination, const std::vector<tree> &offsets,
                  const std::vector<tree> &chunks) {
  for (const auto [offset, chunk] : std::views::zip(offsets, chunks))
    code.emit_store(chunk, code.advance_pointer(destination, offset));
  return destination;
}

}  // namespace

// All loads come before the first store, as memmove needs.
std::optional<library_path> plan_block_copy(const library_call &call) {
  const tree destination = gimple_call_arg(call.statement, 0);
  const tree source = gimple_call_arg(call.statement, 1);
  const unsigned max_width =
      targetm.vector_mode_supported_p(TYPE_MODE(build_chunk_type(16))) ? 16 : 8;
  return plan_block_path(call, max_width, destination,
                         [=](emitter &code, const std::vector<tree> &offsets, unsigned width) {
                           return store_chunks(code, destination, offsets,
                                               load_chunks(code, source, offsets, width));
                         });
}

std::optional<library_path> plan_block_fill(const library_call &call) {
  const tree destination = gimple_call_arg(call.statement, 0);
  const tree byte = gimple_call_arg(call.statement, 1);
  return plan_block_path(
      call, 8, destination, [=](emitter &code, const std::vector<tree> &offsets, unsigned width) {
        return store_chunks(code, destination, offsets,
                            std::vector(offsets.size(), emit_repeated_byte(code, byte, width)));
      });
}

// Only the sign of the result is specified. glibc's magnitude depends on the processor.
std::optional<library_path> plan_block_compare(const library_call &call) {
  const gcall *statement = call.statement;
  const auto emit_difference = is_only_compared_with_zero(gimple_call_lhs(statement))
                                   ? emit_inequality
                                   : emit_first_difference;
  return plan_block_path(call, 8, integer_zero_node,
                         [=](emitter &code, const std::vector<tree> &offsets, unsigned width) {
                           const std::vector<tree> left =
                               load_chunks(code, gimple_call_arg(statement, 0), offsets, width);
                           const std::vector<tree> right =
                               load_chunks(code, gimple_call_arg(statement, 1), offsets, width);
                           return emit_difference(code, left, right);
                         });
}

}  // namespace callheat
