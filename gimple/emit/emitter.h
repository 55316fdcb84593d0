// Appends GIMPLE at a position, one value at a time.
#pragma once

#include "compat/gcc-headers.h"

namespace callheat {

class emitter {
public:
  static emitter create_before(gimple *);
  // On the path on which the statement completes normally; nothing if there is none.
  static std::optional<emitter> create_after(gimple *);
  static emitter create_at_block_start(basic_block block) {
    return {gsi_after_labels(block), UNKNOWN_LOCATION};
  }
  static emitter create_at_block_end(basic_block, location_t);
  static emitter create_at_entry();

  tree emit_assignment(tree expression);
  // The result has this type, with which the expression's is compatible.
  tree emit_copy(tree type, tree expression);
  // With the type of `first`.
  tree emit_operation(tree_code, tree first, tree second);
  tree emit_operation(tree_code, tree first, std::uint64_t second);
  tree emit_negation(tree value) {
    return emit_assignment(build1(NEGATE_EXPR, TREE_TYPE(value), value));
  }
  // Of a word that is not zero, as a word.
  tree count_trailing_zeros(tree word);
  tree emit_comparison(tree_code, tree first, tree second);
  tree emit_select(tree condition, tree if_true, tree if_false);
  tree emit_conversion(tree type, tree value);
  tree convert_to_word(tree value) { return emit_conversion(uint64_type_node, value); }
  // A copy whose origin GCC cannot see, through an empty asm with this output constraint.
  tree emit_opaque_copy(tree value, const char *constraint);
  tree emit_address(tree decl, std::uint64_t offset = 0);
  // Whether the link defines what a hidden weak reference names.
  tree is_linked(tree decl);
  // The first pointer of the array that such a reference names; null if it is not linked.
  tree load_weak_pointer(tree decl);
  tree advance_pointer(tree pointer, tree bytes);

  // Memory of any type and alignment.
  tree emit_load(tree type, tree pointer, std::uint64_t offset = 0);
  void emit_store(tree value, tree pointer, std::uint64_t offset = 0);

  // A word of ours, on which threads may race without harm.
  tree read_word(tree word);
  void write_word(tree word, tree value);

  // Returns the result, or null for a function without one.
  tree emit_call(tree function, const std::vector<tree> &arguments);
  // Calls the training runtime, with each argument converted to a word.
  void emit_hook(const char *name, const std::vector<tree> &arguments);

  // An empty asm that GCC may neither move nor delete.
  void emit_barrier(bool clobbers_memory);

  void add_statement(gimple *);
  basic_block get_block() const { return gsi_bb(position_); }

  // Makes what is emitted next run only if the condition holds, and returns that emitter.
  emitter emit_conditional(tree_code, tree first, tree second, profile_probability);

protected:
  emitter(gimple_stmt_iterator position, location_t location)
      : position_(position), location_(location) {}

  // Splits the block here. This emitter is left at the end of the first half.
  edge split_here();
  // Ends the block with a test. The caller makes its edges.
  void end_with_test(tree_code, tree first, tree second);
  basic_block create_successor(int flags, profile_probability);
  // An edge from this block to where `original` leads, that carries the same values.
  edge copy_edge(edge original, int flags);

  gimple_stmt_iterator position_;  // Statements go before this.
  location_t location_;
};

}  // namespace callheat
