// Fast paths for the functions of <ctype.h>. glibc has a thread-local pointer to each of the
// locale's tables, and a locator function that returns that pointer's address. The C library's TLS
// block is static, so its offset from the thread pointer is the same in every thread. The first
// call stores that offset in a word:
//
//   isalpha (c)   =>   offset != 0 ? (*(%fs + offset))[c] & mask : isalpha (c), and set the offset
#include "compat/versions.h"

#include "gimple/emit/declare.h"
#include "gimple/emit/fast-path.h"
#include "gimple/inspect/walk.h"
#include "gimple/library/library-paths.h"

namespace callheat {
namespace {

constexpr std::uint64_t path_size = 8;

bool can_read_thread_tables() {
  return get_thread_address_space() && builtin_decl_explicit_p(BUILT_IN_THREAD_POINTER);
}

// The references are weak, so that the object still links without glibc.
tree declare_glibc_symbol(const char *name, tree type) {
  return declare_weak_reference(name, type, VISIBILITY_DEFAULT);
}

// Has the fallback store the offset, if `required_symbol` exists too.
void emit_offset_store(gcall *call, tree offset_word, const char *locator_name,
                       tree required_symbol) {
  const tree locator =
      declare_glibc_symbol(locator_name, build_function_type_list(ptr_type_node, NULL_TREE));
  emitter code = emitter::create_before(call);
  code = code.emit_conditional(EQ_EXPR, code.read_word(offset_word), build_word_constant(0),
                               profile_probability::very_unlikely());
  for (const tree symbol : {locator, required_symbol})
    if (symbol)
      code = code.emit_conditional(NE_EXPR, code.emit_address(symbol), null_pointer_node,
                                   profile_probability::always());
  const tree slot = code.convert_to_word(code.emit_call(locator, {}));
  const tree thread = code.emit_call(builtin_decl_explicit(BUILT_IN_THREAD_POINTER), {});
  code.write_word(offset_word, code.emit_operation(MINUS_EXPR, slot, code.convert_to_word(thread)));
}

tree load_table_entry(emitter &code, tree offset, tree entry_type, tree character) {
  const tree slot_type =
      build_qualified_type(ptr_type_node, ENCODE_QUAL_ADDR_SPACE(*get_thread_address_space()));
  const tree slot_pointer_type = build_pointer_type_for_mode(slot_type, ptr_mode, true);
  const tree table = make_ssa_name(ptr_type_node);
  code.add_statement(gimple_build_assign(
      table, build2(MEM_REF, slot_type, code.emit_conversion(slot_pointer_type, offset),
                    build_zero_cst(slot_pointer_type))));
  const tree index = code.emit_conversion(sizetype, character);
  return code.emit_load(
      entry_type, code.advance_pointer(
                      table, code.emit_operation(MULT_EXPR, index, int_size_in_bytes(entry_type))));
}

// An argument outside the table is undefined, and glibc reads that entry too.
void emit_class_path(gcall *call, unsigned mask) {
  const tree offset_word = build_word_reference(define_private_words(1), 0);
  fast_path path(call);
  const tree offset = path.read_word(offset_word);
  path.require_nonnull(offset);
  path.yield_value(path.emit_operation(
      BIT_AND_EXPR,
      load_table_entry(path, offset, short_unsigned_type_node, gimple_call_arg(call, 0)), mask));
  emit_offset_store(call, offset_word, "__ctype_b_loc", NULL_TREE);
}

// glibc's toupper and tolower read the current locale, not the thread's table, and setlocale
// updates only the table of the thread that calls it. So the table is equivalent only with a single
// thread.
void emit_conversion_path(gcall *call, const char *locator_name) {
  constexpr std::uint64_t table_origin = 128, table_size = 384;
  const tree offset_word = build_word_reference(define_private_words(1), 0);
  const tree is_single_threaded = declare_glibc_symbol("__libc_single_threaded", char_type_node);
  TREE_READONLY(is_single_threaded) = 0;
  const tree character = gimple_call_arg(call, 0);
  fast_path path(call);
  const tree offset = path.read_word(offset_word);
  path.require_nonnull(offset);
  path.require_nonnull(path.emit_load(char_type_node, path.emit_address(is_single_threaded)),
                       profile_probability::likely());
  path.require_condition(
      LT_EXPR,
      path.emit_operation(PLUS_EXPR, path.emit_conversion(unsigned_type_node, character),
                          table_origin),
      build_int_cstu(unsigned_type_node, table_size), profile_probability::always());
  path.yield_value(load_table_entry(path, offset, integer_type_node, character));
  emit_offset_store(call, offset_word, locator_name, is_single_threaded);
}

}  // namespace

std::optional<library_path> plan_character_class(const library_call &call) {
  if (!can_read_thread_tables())
    return std::nullopt;
  return library_path{"by the locale's table", call.site.count, path_size,
                      [=] { emit_class_path(call.statement, get_info(call.function).class_mask); }};
}

std::optional<library_path> plan_character_conversion(const library_call &call) {
  // Position-dependent code would copy glibc's variable, and export the copy.
  if (!can_read_thread_tables() || !flag_pic)
    return std::nullopt;
  const char *locator =
      call.function == library_function::toupper ? "__ctype_toupper_loc" : "__ctype_tolower_loc";
  return library_path{"by the locale's table", call.site.count, path_size,
                      [=] { emit_conversion_path(call.statement, locator); }};
}

}  // namespace callheat
