// Fast paths for the functions that scan a string. Most examine its first bytes one at a time; a
// search in a constant string becomes a table.
#include "gimple/emit/fast-path.h"
#include "gimple/inspect/walk.h"
#include "gimple/library/library-paths.h"

namespace callheat {
namespace {

using byte_table = std::array<unsigned char, UCHAR_MAX + 1>;

tree load_table_entry(emitter &code, const byte_table &table, tree byte) {
  const tree address = build_string_literal(
      table.size(), reinterpret_cast<const char *>(table.data()), unsigned_char_type_node);
  return code.emit_load(unsigned_char_type_node, code.advance_pointer(address, byte));
}

tree build_zero_byte() { return build_zero_cst(unsigned_char_type_node); }

// Emits the exits for the byte of the first argument at `index`. `ends` is the probability that the
// scan ends there.
using byte_emitter =
    std::function<void(fast_path &, tree byte, unsigned index, profile_probability ends)>;

// `limit_result` is what the function returns when it reaches its length argument.
void emit_scan(const library_call &call, unsigned bytes, tree limit_result,
               const byte_emitter &emit_exits) {
  const tree limit = get_length_argument(call.statement, call.function);
  fast_path path(call.statement);
  const auto exit_at_limit = [&](unsigned index, profile_probability holds) {
    if (limit)
      path.yield_if(EQ_EXPR, limit, build_int_cstu(TREE_TYPE(limit), index), holds, limit_result);
  };
  std::uint64_t reaching = call.site.count;
  for (unsigned index = 0; index < bytes; index++) {
    const std::uint64_t ending = count_lengths(call.site, index + 1, index + 1);
    exit_at_limit(index, profile_probability::very_unlikely());
    // Never 100%, or GCC would move the rest of the path to the cold partition.
    emit_exits(path,
               path.emit_load(unsigned_char_type_node, gimple_call_arg(call.statement, 0), index),
               index, compute_probability(ending * 30 + reaching, reaching * 32));
    reaching -= std::min(ending, reaching);
  }
  exit_at_limit(bytes, profile_probability::even());
  path.fall_back();
}

library_path plan_scan(const library_call &call, tree limit_result, byte_emitter emit_exits,
                       double call_cycles = cost_model::library_call_cycles) {
  constexpr std::uint64_t size_per_byte = 6;
  const unsigned bytes = plan_unrolled_bytes(call.site, call.opts, call_cycles);
  if (bytes == 0)
    return {};
  return {std::format("for the first {} bytes", bytes), count_lengths(call.site, 0, bytes),
          size_per_byte * bytes, [=] { emit_scan(call, bytes, limit_result, emit_exits); }};
}

// The bytes that the call searches, if they are constant and a table's entry can number them.
std::optional<std::string> find_searched_bytes(const library_call &call) {
  const std::optional<std::string_view> text =
      find_constant_string(gimple_call_arg(call.statement, 0));
  if (!text || text->size() >= UCHAR_MAX)
    return std::nullopt;
  const std::string bytes = std::string(*text) + '\0';
  const tree limit = get_length_argument(call.statement, call.function);
  if (!limit)
    return bytes;
  if (!tree_fits_uhwi_p(limit) || tree_to_uhwi(limit) > bytes.size())
    return std::nullopt;
  return bytes.substr(0, tree_to_uhwi(limit));
}

//   strchr ("ab", c)   =>   table[c] ? "ab" + table[c] - 1 : NULL
void emit_table_search(gcall *call, const std::string &bytes) {
  byte_table positions{};
  for (const auto [index, byte] : std::views::enumerate(bytes) | std::views::reverse)
    positions[static_cast<unsigned char>(byte)] = index + 1;
  fast_path path(call);
  const tree position = load_table_entry(
      path, positions, path.emit_conversion(unsigned_char_type_node, gimple_call_arg(call, 1)));
  path.yield_if(EQ_EXPR, position, build_zero_byte(), profile_probability::even(),
                null_pointer_node);
  const tree match = path.advance_pointer(
      gimple_call_arg(call, 0),
      path.emit_operation(MINUS_EXPR, path.emit_conversion(sizetype, position), 1));
  path.yield_value(match);
}

}  // namespace

std::optional<library_path> plan_string_length(const library_call &call) {
  return plan_scan(call, NULL_TREE,
                   [](fast_path &path, tree byte, unsigned index, profile_probability ends) {
                     path.yield_if(EQ_EXPR, byte, build_zero_byte(), ends, size_int(index));
                   });
}

std::optional<library_path> plan_string_compare(const library_call &call) {
  const tree other = gimple_call_arg(call.statement, 1);
  return plan_scan(
      call, integer_zero_node,
      [=](fast_path &path, tree first, unsigned index, profile_probability ends) {
        const tree second = path.emit_load(unsigned_char_type_node, other, index);
        const tree left = path.emit_conversion(integer_type_node, first);
        path.yield_if(
            NE_EXPR, first, second, ends,
            path.emit_operation(MINUS_EXPR, left, path.emit_conversion(integer_type_node, second)));
        path.yield_if(EQ_EXPR, second, build_zero_byte(), profile_probability::very_unlikely(),
                      integer_zero_node);
      });
}

std::optional<library_path> plan_character_search(const library_call &call) {
  constexpr std::uint64_t table_path_size = 6;
  gcall *statement = call.statement;
  if (const std::optional<std::string> bytes = find_searched_bytes(call))
    return library_path{"by a table", call.site.count, table_path_size,
                        [=] { emit_table_search(statement, *bytes); }};
  const bool is_string = call.function == library_function::strchr;
  return plan_scan(
      call, null_pointer_node,
      [=](fast_path &path, tree byte, unsigned index, profile_probability ends) {
        const tree address = path.advance_pointer(gimple_call_arg(statement, 0), size_int(index));
        path.yield_if(EQ_EXPR, byte,
                      path.emit_conversion(unsigned_char_type_node, gimple_call_arg(statement, 1)),
                      is_string ? ends / 2 : ends, address);
        if (is_string)
          path.yield_if(EQ_EXPR, byte, build_zero_byte(), ends / 2, null_pointer_node);
      });
}

std::optional<library_path> plan_set_span(const library_call &call) {
  const tree text = gimple_call_arg(call.statement, 0);
  const std::optional<std::string_view> set =
      find_constant_string(gimple_call_arg(call.statement, 1));
  if (!set)
    return std::nullopt;
  const library_function function = call.function;
  byte_table is_end{};
  for (const auto [byte, entry] : std::views::enumerate(is_end))
    entry =
        !byte || set->contains(static_cast<char>(byte)) != (function == library_function::strspn);
  return plan_scan(
      call, NULL_TREE,
      [=](fast_path &path, tree byte, unsigned index, profile_probability ends) {
        if (function == library_function::strpbrk)
          path.yield_if(EQ_EXPR, byte, build_zero_byte(), profile_probability::unlikely(),
                        null_pointer_node);
        const tree result = function == library_function::strpbrk
                                ? path.advance_pointer(text, size_int(index))
                                : size_int(index);
        path.yield_if(NE_EXPR, load_table_entry(path, is_end, byte), build_zero_byte(), ends,
                      result);
      },
      estimate_span_cycles(set->size()));
}

}  // namespace callheat
