// GCC stores a narrow bit-field as one byte, and its wider neighbour as a word. The word's load
// then has to wait for the byte to reach the cache, which takes a dozen cycles. In hot code, these
// stores are made through the whole word that the language lets the bit-fields share.
#include "compat/versions.h"

#include "gimple/driver/context.h"
#include "gimple/emit/emitter.h"
#include "gimple/inspect/walk.h"

namespace callheat {
namespace {

std::uint64_t get_bit_offset(tree word, tree field) {
  return int_bit_position(field) - int_bit_position(word);
}

// The word around the bit-field that the statement stores to, if it is a plain one.
tree find_shared_word(gimple *statement) {
  if (!gimple_assign_single_p(statement) || gimple_has_volatile_ops(statement) ||
      gimple_clobber_p(statement) || stmt_could_throw_p(cfun, statement))
    return NULL_TREE;
  const tree target = gimple_assign_lhs(statement);
  if (TREE_CODE(target) != COMPONENT_REF || TREE_OPERAND(target, 2) ||
      !INTEGRAL_TYPE_P(TREE_TYPE(target)) || reverse_storage_order_for_component_p(target))
    return NULL_TREE;
  const tree field = TREE_OPERAND(target, 1);
  const tree word = DECL_BIT_FIELD_TYPE(field) ? DECL_BIT_FIELD_REPRESENTATIVE(field) : NULL_TREE;
  if (!word || !INTEGRAL_TYPE_P(TREE_TYPE(word)) || TYPE_PRECISION(TREE_TYPE(word)) > 64 ||
      !tree_fits_shwi_p(bit_position(field)) || !tree_fits_shwi_p(bit_position(word)) ||
      compare_tree_int(DECL_SIZE(field), TYPE_PRECISION(TREE_TYPE(target))) != 0)
    return NULL_TREE;
  return word;
}

// Whether GCC would access some bit-field of the word as more than one byte, and every byte of the
// word belongs to the object. GCC rounds the word up into tail padding, where C++ may put a member
// of a derived or enclosing class.
bool can_gain_from_widening(tree word) {
  const std::uint64_t word_bits = TYPE_PRECISION(TREE_TYPE(word));
  bool has_wide_field = false;
  bool owns_last_byte = !TYPE_CXX_ODR_P(DECL_CONTEXT(word));
  bool has_passed_word = false;
  for (tree field = TYPE_FIELDS(DECL_CONTEXT(word)); field; field = DECL_CHAIN(field)) {
    if (TREE_CODE(field) != FIELD_DECL || !DECL_SIZE(field) || integer_zerop(DECL_SIZE(field)))
      continue;
    if (DECL_BIT_FIELD_REPRESENTATIVE(field) != word) {
      // A base class is an artificial field, and a virtual one is elsewhere in a derived object.
      owns_last_byte = owns_last_byte || (has_passed_word && !DECL_ARTIFICIAL(field) &&
                                          tree_fits_shwi_p(bit_position(field)) &&
                                          int_bit_position(field) > int_bit_position(word));
      continue;
    }
    const std::uint64_t position = get_bit_offset(word, field);
    const std::uint64_t bits = tree_to_uhwi(DECL_SIZE(field));
    has_passed_word = true;
    has_wide_field = has_wide_field || position % BITS_PER_UNIT + bits > BITS_PER_UNIT;
    owns_last_byte = owns_last_byte || position + bits > word_bits - BITS_PER_UNIT;
  }
  return has_wide_field && owns_last_byte;
}

void widen_store(gimple *store, tree word) {
  const tree target = gimple_assign_lhs(store);
  const tree field = TREE_OPERAND(target, 1);
  const std::uint64_t position = get_bit_offset(word, field);
  const std::uint64_t mask = ~std::uint64_t{0} >> (64 - tree_to_uhwi(DECL_SIZE(field))) << position;
  const tree whole =
      build3(COMPONENT_REF, TREE_TYPE(word), TREE_OPERAND(target, 0), word, NULL_TREE);
  silence_warnings(whole);  // The other fields may have no values yet.
  emitter code = emitter::create_before(store);
  const tree value = code.emit_conversion(TREE_TYPE(word), gimple_assign_rhs1(store));
  const tree bits =
      code.emit_operation(BIT_AND_EXPR, code.emit_operation(LSHIFT_EXPR, value, position), mask);
  const tree others =
      code.emit_operation(BIT_AND_EXPR, code.emit_assignment(unshare_expr(whole)), ~mask);
  gimple_assign_set_rhs1(store, code.emit_operation(BIT_IOR_EXPR, others, bits));
  gimple_assign_set_rhs_code(store, SSA_NAME);
  gimple_assign_set_lhs(store, whole);
  update_stmt(store);
}

}  // namespace

proposals propose_widen_bit_fields(const before_switch_lowering &context) {
  if (flag_sanitize || BYTES_BIG_ENDIAN)
    co_return;
  std::map<tree, bool> gains_by_word;
  for (gimple *store : list_statements(cfun)) {
    const tree word = is_hot(store, context.opts) ? find_shared_word(store) : NULL_TREE;
    if (!word)
      continue;
    if (!gains_by_word.contains(word))
      gains_by_word[word] = can_gain_from_widening(word);
    if (gains_by_word[word])
      co_yield make_change(
          proposal_site::create_at(store),
          {action::widen, "a bit-field's store", "to its word", get_count(gimple_bb(store))},
          [&] { widen_store(store, word); });
  }
}

}  // namespace callheat
