#include "compat/versions.h"

#include "gimple/emit/declare.h"
#include "gimple/emit/emitter.h"

namespace callheat {
namespace {

gimple_stmt_iterator find_block_end(basic_block block) {
  gimple_stmt_iterator end = gsi_last_bb(block);
  if (!gsi_end_p(end))
    gsi_next(&end);
  return end;
}

tree build_untyped_reference(tree type, tree pointer, std::uint64_t offset) {
  const tree reference =
      build2(MEM_REF, build_aligned_type(type, BITS_PER_UNIT), pointer,
             build_int_cstu(build_pointer_type_for_mode(char_type_node, ptr_mode, true), offset));
  silence_warnings(reference);
  return reference;
}

// ThreadSanitizer would report the harmless races, so there they are spelled as atomics.
bool needs_atomics() { return flag_sanitize & SANITIZE_THREAD; }

}  // namespace

emitter emitter::create_before(gimple *statement) {
  return {gsi_for_stmt(statement), gimple_location(statement)};
}

std::optional<emitter> emitter::create_after(gimple *statement) {
  if (stmt_ends_bb_p(statement)) {
    const edge fallthrough = find_fallthru_edge(gimple_bb(statement)->succs);
    if (!fallthrough)
      return std::nullopt;
    return create_at_block_end(split_edge(fallthrough), gimple_location(statement));
  }
  emitter next = create_before(statement);
  gsi_next(&next.position_);
  return next;
}

emitter emitter::create_at_block_end(basic_block block, location_t location) {
  return {find_block_end(block), location};
}

emitter emitter::create_at_entry() {
  return create_at_block_end(split_edge(single_succ_edge(ENTRY_BLOCK_PTR_FOR_FN(cfun))),
                             UNKNOWN_LOCATION);
}

void emitter::add_statement(gimple *statement) {
  gimple_set_location(statement, location_);
  silence_warnings(statement);
  gsi_insert_before(&position_, statement, GSI_SAME_STMT);
}

tree emitter::emit_assignment(tree expression) {
  return emit_copy(TYPE_MAIN_VARIANT(TREE_TYPE(expression)), expression);
}

tree emitter::emit_copy(tree type, tree expression) {
  const tree result = make_ssa_name(type);
  add_statement(gimple_build_assign(result, expression));
  return result;
}

tree emitter::emit_operation(tree_code code, tree first, tree second) {
  return emit_assignment(build2(code, TREE_TYPE(first), first, second));
}

tree emitter::emit_operation(tree_code code, tree first, std::uint64_t second) {
  return emit_operation(code, first, build_int_cstu(TREE_TYPE(first), second));
}

tree emitter::count_trailing_zeros(tree word) {
  return convert_to_word(emit_call(builtin_decl_explicit(BUILT_IN_CTZLL),
                                   {emit_conversion(long_long_unsigned_type_node, word)}));
}

tree emitter::emit_comparison(tree_code code, tree first, tree second) {
  return emit_assignment(build2(code, boolean_type_node, first, second));
}

tree emitter::emit_select(tree condition, tree if_true, tree if_false) {
  return emit_assignment(build3(COND_EXPR, TREE_TYPE(if_true), condition, if_true, if_false));
}

tree emitter::emit_conversion(tree type, tree value) {
  if (TREE_CODE(value) == INTEGER_CST)
    return fold_convert(type, value);
  if (useless_type_conversion_p(type, TREE_TYPE(value)))
    return value;
  return emit_assignment(build1(NOP_EXPR, type, unshare_expr(value)));
}

tree emitter::emit_opaque_copy(tree value, const char *constraint) {
  const auto build_operands = [](const char *text, tree operand) {
    vec<tree, va_gc> *list = nullptr;
    vec_safe_push(
        list,
        build_tree_list(build_tree_list(NULL_TREE, build_string(strlen(text) + 1, text)), operand));
    return list;
  };
  const tree result = TREE_CODE(value) == SSA_NAME ? duplicate_ssa_name(value, nullptr)
                                                   : make_ssa_name(TREE_TYPE(value));
  gasm *copy = gimple_build_asm_vec("", build_operands("0", value),
                                    build_operands(constraint, result), nullptr, nullptr);
  SSA_NAME_DEF_STMT(result) = copy;
  add_statement(copy);
  return result;
}

tree emitter::emit_address(tree decl, std::uint64_t offset) {
  TREE_ADDRESSABLE(decl) = 1;
  tree address = build_fold_addr_expr(decl);
  if (offset)
    address = build_fold_addr_expr(
        build2(MEM_REF, char_type_node, address, build_int_cstu(ptr_type_node, offset)));
  return emit_copy(ptr_type_node, address);
}

tree emitter::is_linked(tree decl) {
  const tree address = emit_address(decl);
  const tree differs = emit_comparison(NE_EXPR, address, emit_address(declare_missing_symbol()));
  if (!flag_generate_lto || !builtin_decl_explicit_p(BUILT_IN_CONSTANT_P))
    return differs;
  // For a definition in another partition, LTO cannot fold that test, but can fold one for null.
  const tree nonnull = emit_comparison(NE_EXPR, address, build_zero_cst(TREE_TYPE(address)));
  const tree is_known = emit_call(builtin_decl_explicit(BUILT_IN_CONSTANT_P),
                                  {emit_conversion(integer_type_node, nonnull)});
  return emit_operation(
      BIT_IOR_EXPR, differs,
      emit_operation(BIT_AND_EXPR, nonnull, emit_comparison(NE_EXPR, is_known, integer_zero_node)));
}

tree emitter::load_weak_pointer(tree decl) {
  const tree address = emit_address(decl);
  const tree exists = is_linked(decl);
  return emit_load(ptr_type_node,
                   emit_select(exists, address, emit_address(define_private_words(1))));
}

tree emitter::advance_pointer(tree pointer, tree bytes) {
  return emit_operation(POINTER_PLUS_EXPR, unshare_expr(pointer), emit_conversion(sizetype, bytes));
}

tree emitter::emit_load(tree type, tree pointer, std::uint64_t offset) {
  return emit_assignment(build_untyped_reference(
      type, TREE_CODE(pointer) == SSA_NAME ? pointer : emit_assignment(unshare_expr(pointer)),
      offset));
}

void emitter::emit_store(tree value, tree pointer, std::uint64_t offset) {
  const tree base =
      TREE_CODE(pointer) == SSA_NAME ? pointer : emit_assignment(unshare_expr(pointer));
  add_statement(
      gimple_build_assign(build_untyped_reference(TREE_TYPE(value), base, offset), value));
}

tree emitter::read_word(tree word) {
  if (!needs_atomics())
    return emit_assignment(unshare_expr(word));
  return emit_call(builtin_decl_explicit(BUILT_IN_ATOMIC_LOAD_8),
                   {emit_assignment(build_fold_addr_expr(unshare_expr(word))), integer_zero_node});
}

void emitter::write_word(tree word, tree value) {
  if (!needs_atomics())
    return add_statement(gimple_build_assign(unshare_expr(word), value));
  emit_call(builtin_decl_explicit(BUILT_IN_ATOMIC_STORE_8),
            {emit_assignment(build_fold_addr_expr(unshare_expr(word))), value, integer_zero_node});
}

tree emitter::emit_call(tree function, const std::vector<tree> &arguments) {
  auto_vec<tree> values;
  for (const tree argument : arguments)
    values.safe_push(argument);
  gcall *statement = gimple_build_call_vec(function, values);
  gimple_call_set_nothrow(statement, true);
  if (const tree type = TREE_TYPE(TREE_TYPE(function)); !VOID_TYPE_P(type))
    gimple_call_set_lhs(statement, make_ssa_name(type));
  add_statement(statement);
  return gimple_call_lhs(statement);
}

void emitter::emit_hook(const char *name, const std::vector<tree> &arguments) {
  std::vector<tree> words;
  for (const tree argument : arguments)
    words.push_back(convert_to_word(argument));
  emit_call(declare_runtime_hook(name, words.size()), words);
}

void emitter::emit_barrier(bool clobbers_memory) {
  vec<tree, va_gc> *clobbers = nullptr;
  if (clobbers_memory)
    vec_safe_push(clobbers, build_tree_list(NULL_TREE, build_string(sizeof "memory", "memory")));
  gasm *barrier = gimple_build_asm_vec("", nullptr, nullptr, clobbers, nullptr);
  gimple_asm_set_volatile(barrier, true);
  add_statement(barrier);
}

edge emitter::split_here() {
  free_dominance_info(CDI_DOMINATORS);
  free_dominance_info(CDI_POST_DOMINATORS);
  const basic_block whole = get_block();
  gimple_stmt_iterator previous = position_;
  if (gsi_end_p(previous))
    previous = gsi_last_bb(whole);
  else
    gsi_prev(&previous);
  const edge between = gsi_end_p(previous) || gimple_code(gsi_stmt(previous)) == GIMPLE_LABEL
                           ? split_block_after_labels(whole)
                           : split_block(whole, gsi_stmt(previous));
  position_ = find_block_end(whole);
  return between;
}

void emitter::end_with_test(tree_code code, tree first, tree second) {
  add_statement(gimple_build_cond(code, first, second, NULL_TREE, NULL_TREE));
}

edge emitter::copy_edge(edge original, int flags) {
  const edge copy = make_edge(get_block(), original->dest, flags);
  for (gphi_iterator at = gsi_start_phis(original->dest); !gsi_end_p(at); gsi_next(&at))
    add_phi_arg(at.phi(), PHI_ARG_DEF_FROM_EDGE(at.phi(), original), copy,
                gimple_phi_arg_location_from_edge(at.phi(), original));
  return copy;
}

basic_block emitter::create_successor(int flags, profile_probability probability) {
  const basic_block next = create_empty_bb(get_block());
  if (current_loops)
    add_bb_to_loop(next, get_block()->loop_father);
  make_edge(get_block(), next, flags)->probability = probability;
  next->count = get_block()->count.apply_probability(probability);
  return next;
}

//   [before | after]   =>   [before; test] --true--> [result] --> [after]
//                                          --false--------------^
emitter emitter::emit_conditional(tree_code code, tree first, tree second,
                                  profile_probability holds) {
  const edge skip = split_here();
  end_with_test(code, first, second);
  skip->flags = EDGE_FALSE_VALUE;
  skip->probability = holds.invert();
  const basic_block taken = create_successor(EDGE_TRUE_VALUE, holds);
  make_single_succ_edge(taken, skip->dest, EDGE_FALLTHRU);
  position_ = gsi_start_bb(skip->dest);
  return create_at_block_end(taken, location_);
}

}  // namespace callheat
