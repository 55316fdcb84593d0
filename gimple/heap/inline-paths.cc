// Puts the heap runtime's fast path in front of each hot call that allocates or releases a block.
//
// These paths are thread_heap::try_allocate and try_release of runtime/heap/thread-heap.h. Each
// first tests a limit that is 0 unless the runtime is linked and serves the function, and only then
// reads thread-local storage. Whatever they cannot do is left to the original call.
#include "callheat/heap-layout.h"

#include "gimple/driver/context.h"
#include "gimple/emit/declare.h"
#include "gimple/emit/fast-path.h"
#include "gimple/heap/heap-calls.h"
#include "gimple/inspect/walk.h"

namespace callheat {
namespace {

// A weak, hidden, zero-filled definition, which the runtime's overrides.
tree define_placeholder(const char *name, tree type, tls_model model) {
  if (const symtab_node *known = find_symbol(name))
    return known->decl;
  const tree decl = build_decl(BUILTINS_LOCATION, VAR_DECL, get_identifier(name), type);
  SET_DECL_ASSEMBLER_NAME(decl, DECL_NAME(decl));
  TREE_PUBLIC(decl) = TREE_STATIC(decl) = TREE_USED(decl) = TREE_ADDRESSABLE(decl) = 1;
  DECL_ARTIFICIAL(decl) = DECL_IGNORED_P(decl) = DECL_VISIBILITY_SPECIFIED(decl) = 1;
  DECL_VISIBILITY(decl) = VISIBILITY_HIDDEN;
  SET_DECL_ALIGN(decl, POINTER_SIZE);
  DECL_USER_ALIGN(decl) = 1;
  set_decl_tls_model(decl, model);
  DECL_WEAK(decl) = 1;
  varpool_node::add(decl);
  return decl;
}

profile_probability get_hit_probability() { return profile_probability::very_likely(); }

class heap_path : public fast_path {
public:
  heap_path(gcall *call, const heap_function &function)
      : fast_path(call), call_(call), function_(function) {}

  void emit_allocation(temperature hint) {
    const tree bytes = emit_block_bytes();
    const tree last_byte = fold_or_apply(PLUS_EXPR, bytes, build_word_constant(-1));
    require_condition(GT_EXPR, load_limit(offsetof(family_limits, max_block_bytes)), last_byte,
                      get_hit_probability());
    const tree size_class =
        fold_or_apply(RSHIFT_EXPR, last_byte, build_word_constant(class_step_bits));
    const tree class_offset =
        fold_or_apply(MULT_EXPR, size_class, build_word_constant(sizeof(void *)));
    const tree page = emit_load(ptr_type_node, advance_pointer(load_thread_heap(), class_offset),
                                get_first_bin(hint) * sizeof(void *));
    const tree block = emit_load(ptr_type_node, page, offsetof(page_header, free_list));
    require_nonnull(block, get_hit_probability());
    emit_store(emit_load(ptr_type_node, block), page, offsetof(page_header, free_list));
    emit_store(emit_operation(PLUS_EXPR,
                              emit_load(uint32_type_node, page, offsetof(page_header, countdown)),
                              1),
               page, offsetof(page_header, countdown));
    if (function_.operation == heap_operation::allocate_zeroed)
      emit_call(builtin_decl_explicit(BUILT_IN_MEMSET), {block, integer_zero_node, bytes});
    yield_value(block);
  }

  void emit_release() {
    // The pointer is rebuilt from an integer, so that it has no points-to information: GCC regards
    // the block as dead after the call.
    const tree address = convert_to_word(gimple_call_arg(call_, 0));
    const tree offset = emit_operation(MINUS_EXPR, address, load_state(offsetof(heap_range, base)));
    require_condition(LT_EXPR, offset, load_limit(offsetof(family_limits, range_bytes)),
                      get_hit_probability());
    const tree table_offset = emit_operation(
        LSHIFT_EXPR, emit_operation(RSHIFT_EXPR, offset, heap_page_bits), page_descriptor_bits);
    const tree page = emit_conversion(
        ptr_type_node,
        emit_operation(PLUS_EXPR, table_offset, load_state(offsetof(heap_range, page_table))));
    const tree owner = emit_load(ptr_type_node, page, offsetof(page_header, owner));
    require_condition(EQ_EXPR, owner, load_thread_heap(), get_hit_probability());
    const tree countdown = emit_operation(
        MINUS_EXPR, emit_load(uint32_type_node, page, offsetof(page_header, countdown)), 1);
    require_nonnull(countdown, get_hit_probability());
    const tree head = emit_load(uint64_type_node, page, offsetof(page_header, free_list));
    require_condition(NE_EXPR, head, address, profile_probability::always());  // A double free.
    store_in_order(head, emit_conversion(ptr_type_node, address), offsetof(free_block, next));
    store_in_order(address, page, offsetof(page_header, free_list));
    store_in_order(countdown, page, offsetof(page_header, countdown));
    yield_value(NULL_TREE);
  }

private:
  tree fold_or_apply(tree_code code, tree first, tree second) {
    return TREE_CODE(first) == INTEGER_CST && TREE_CODE(second) == INTEGER_CST
               ? int_const_binop(code, first, second, 0)
               : emit_operation(code, first, second);
  }

  tree emit_block_bytes() {
    const tree size = convert_to_word(gimple_call_arg(call_, function_.size_argument));
    if (function_.factor_argument < 0)
      return size;
    const tree factor = convert_to_word(gimple_call_arg(call_, function_.factor_argument));
    for (const tree operand : {size, factor})  // Then the product cannot overflow.
      if (TREE_CODE(operand) != INTEGER_CST)
        require_condition(LE_EXPR, operand, build_word_constant(max_linear_bytes),
                          get_hit_probability());
    return fold_or_apply(MULT_EXPR, size, factor);
  }

  tree load_state(std::size_t offset) {
    const tree type =
        build_array_type_nelts(uint64_type_node, sizeof(heap_range) / sizeof(std::uint64_t));
    const tree state = define_placeholder(CALLHEAT_HEAP_STATE_SYMBOL, type, TLS_MODEL_NONE);
    return emit_assignment(build_word_reference(state, offset / sizeof(std::uint64_t)));
  }

  tree load_limit(std::size_t offset) {
    return load_state(offset + (function_.is_operator() ? offsetof(heap_range, operators)
                                                        : offsetof(heap_range, c_functions)));
  }

  tree load_thread_heap() {
    // An object that is compiled with -fPIE may still end up in a shared library.
    const bool is_executable = !flag_pic || flag_lto_linker_output == LTO_LINKER_OUTPUT_PIE;
    return emit_assignment(
        define_placeholder(CALLHEAT_THREAD_HEAP_SYMBOL, ptr_type_node,
                           is_executable ? TLS_MODEL_LOCAL_EXEC : TLS_MODEL_INITIAL_EXEC));
  }

  // Another thread may reuse the page as soon as it sees the last of these stores.
  void store_in_order(tree value, tree pointer, std::size_t offset) {
    emit_store(value, pointer, offset);
    gimple *statement = gsi_stmt(gsi_last_bb(get_block()));
    TREE_THIS_VOLATILE(gimple_assign_lhs(statement)) = 1;
    update_stmt(statement);
  }

  gcall *call_;
  const heap_function &function_;
};

// Whether a fast path could ever serve `call`, which calls `function`.
bool has_inline_path(const gcall *call, const heap_function &function) {
  if (!function.is_inlinable)
    return false;
  if (function.operation == heap_operation::release)
    return TREE_CODE(gimple_call_arg(call, 0)) == SSA_NAME;
  std::uint64_t min_bytes = 1;
  for (unsigned index = 0; index < function.argument_count; index++)
    if (const tree argument = gimple_call_arg(call, index); TREE_CODE(argument) == INTEGER_CST)
      min_bytes *= std::min<std::uint64_t>(TREE_INT_CST_LOW(argument), max_linear_bytes + 1);
  return gimple_call_lhs(call) && min_bytes >= 1 && min_bytes <= max_linear_bytes &&
         (function.operation != heap_operation::allocate_zeroed ||
          builtin_decl_explicit_p(BUILT_IN_MEMSET));
}

// A shared library cannot reach the executable's thread-local storage this cheaply, and a program
// with one of these sanitizers has no runtime. With non-call exceptions, each load would need an
// exception edge.
bool can_inline_heap_calls(const options &opts) {
  return opts.heap && opts.heap_allocator == "callheat" && !flag_shlib &&
         !(flag_sanitize & (SANITIZE_ADDRESS | SANITIZE_THREAD)) &&
         !cfun->can_throw_non_call_exceptions;
}

}  // namespace

proposals propose_heap_inline(const before_tail_calls &context) {
  constexpr std::uint64_t allocation_size = 10;
  constexpr std::uint64_t release_size = 16;
  if (!can_inline_heap_calls(context.opts))
    co_return;
  for (gimple *statement : list_statements(cfun)) {
    auto *call = dyn_cast<gcall *>(statement);
    const heap_function *function =
        call && is_hot(call, context.opts) ? find_heap_function(call) : nullptr;
    if (!function || !has_inline_path(call, *function))
      continue;
    const bool is_release = function->operation == heap_operation::release;
    co_yield make_change(proposal_site::create_at(call),
                         {action::inline_heap,
                          "call to " + get_display_name(gimple_call_fndecl(call)),
                          "from the heap runtime", get_count(gimple_bb(call)),
                          is_release ? release_size : allocation_size},
                         [&] {
                           heap_path path(call, *function);
                           if (is_release)
                             path.emit_release();
                           else
                             path.emit_allocation(find_annotation(call).value_or({}).hint);
                         });
  }
}

}  // namespace callheat
