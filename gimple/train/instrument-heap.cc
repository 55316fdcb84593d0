#include "gimple/sites/sites.h"

#include "gimple/emit/declare.h"
#include "gimple/emit/emitter.h"
#include "gimple/heap/heap-calls.h"
#include "gimple/inspect/walk.h"
#include "gimple/train/instrument-heap.h"

namespace callheat {
namespace {

// The units of a module share one definition, so the runtime itself needs no thread-local storage.
tree define_shadow_stack() {
  constexpr char name[] = "callheat_shadow_stack";
  const bool is_new = !find_symbol(name);
  const tree stack = declare_runtime_variable(name, 1 + shadow_frames, true);
  if (is_new) {
    DECL_EXTERNAL(stack) = 0;
    TREE_STATIC(stack) = DECL_COMDAT(stack) = DECL_WEAK(stack) = 1;
    varpool_node::get(stack)->set_comdat_group(DECL_ASSEMBLER_NAME(stack));
    varpool_node::add(stack);
  }
  return stack;
}

// Computed before the call, as an argument need not outlive it across an abnormal edge.
tree emit_block_size(emitter &before, gcall *call, int size_argument, int factor_argument) {
  return before.emit_operation(
      MULT_EXPR, before.convert_to_word(gimple_call_arg(call, size_argument)),
      factor_argument < 0 ? build_word_constant(1)
                          : before.convert_to_word(gimple_call_arg(call, factor_argument)));
}

// Records a call through a pointer if the pointer equals malloc, calloc, realloc or free.
void record_indirect_heap_call(gcall *call, tree stack) {
  const std::optional<heap_function_candidate> candidate = find_indirect_heap_function(call);
  if (!candidate)
    return;
  const heap_function &function = candidate->function;
  const auto emit_if_target_matches = [&](emitter code) {
    return code.emit_conditional(EQ_EXPR, code.convert_to_word(gimple_call_fn(call)),
                                 code.convert_to_word(code.emit_address(candidate->decl)),
                                 profile_probability::even());
  };
  if (function.operation == heap_operation::release || function.operation == heap_operation::resize)
    emit_if_target_matches(emitter::create_before(call))
        .emit_hook("callheat_record_release", {gimple_call_arg(call, 0)});
  const tree result = gimple_call_lhs(call);
  if (!result || TREE_CODE(result) != SSA_NAME)
    return;
  emitter before = emitter::create_before(call);
  const tree bytes =
      emit_block_size(before, call, function.size_argument, function.factor_argument);
  emitter matched = emit_if_target_matches(*emitter::create_after(call));
  matched.emit_hook("callheat_record_allocation", {matched.emit_address(stack), result, bytes});
}

void record_allocation(gcall *call, const allocator &form, tree stack) {
  if (form.resizes)
    emitter::create_before(call).emit_hook("callheat_record_release", {gimple_call_arg(call, 0)});
  const tree result = gimple_call_lhs(call);
  if (!result || TREE_CODE(result) != SSA_NAME)
    return;
  emitter before = emitter::create_before(call);
  const tree bytes = emit_block_size(before, call, form.size_argument, form.factor_argument);
  const tree destination =
      form.returns_status ? before.convert_to_word(gimple_call_arg(call, 0)) : NULL_TREE;
  if (std::optional<emitter> after = emitter::create_after(call)) {
    if (destination)
      after->emit_hook("callheat_record_posix_memalign",
                       {after->emit_address(stack), destination, bytes, result});
    else
      after->emit_hook("callheat_record_allocation", {after->emit_address(stack), result, bytes});
  }
}

// The pointer that a load or store goes through, if it may point into the heap.
tree find_accessed_pointer(gimple *statement) {
  if (!gimple_assign_single_p(statement) || !gimple_vuse(statement) || gimple_clobber_p(statement))
    return NULL_TREE;
  const tree base = get_base_address(gimple_vdef(statement) ? gimple_assign_lhs(statement)
                                                            : gimple_assign_rhs1(statement));
  if (!base || (TREE_CODE(base) != MEM_REF && TREE_CODE(base) != TARGET_MEM_REF))
    return NULL_TREE;
  const tree pointer = TREE_OPERAND(base, 0);
  return TREE_CODE(pointer) == SSA_NAME && !SSA_NAME_OCCURS_IN_ABNORMAL_PHI(pointer) ? pointer
                                                                                     : NULL_TREE;
}

void sample_accesses(gimple *before, std::vector<tree> pointers) {
  const tree countdown = define_private_words(2);
  emitter code = emitter::create_before(before);
  const tree remaining =
      code.emit_operation(MINUS_EXPR, code.read_word(build_word_reference(countdown, 0)), 1);
  code.write_word(build_word_reference(countdown, 0), remaining);
  emitter sampled = code.emit_conditional(
      LT_EXPR, code.emit_conversion(long_integer_type_node, remaining),
      build_zero_cst(long_integer_type_node), profile_probability::very_unlikely());
  pointers.resize(3, build_word_constant(0));
  pointers.insert(pointers.begin(), sampled.emit_address(countdown));
  sampled.emit_hook("callheat_record_accesses", pointers);
}

}  // namespace

// The function keeps its own depth in a register, and sets it before each call. So frames that
// longjmp or an exception skipped are forgotten by themselves.
void instrument_allocations(const std::vector<annotated_site> &calls) {
  std::vector<gimple *> returns;
  bool has_forced_tail_call = false;
  for (gimple *statement : list_statements(cfun)) {
    const auto *call = dyn_cast<gcall *>(statement);
    has_forced_tail_call = has_forced_tail_call || (call && gimple_call_must_tail_p(call));
    if (call && releases_block(call))
      emitter::create_before(statement).emit_hook("callheat_record_release",
                                                  {gimple_call_arg(call, 0)});
    else if (gimple_code(statement) == GIMPLE_RETURN)
      returns.push_back(statement);
  }
  if (calls.empty())
    return;
  const tree stack = define_shadow_stack();
  const tree depth = emitter::create_at_entry().read_word(build_word_reference(stack, 0));
  for (const auto &[statement, annotation] : calls) {
    emitter code = emitter::create_before(statement);
    const tree frame = build_word_reference(stack, 0);
    TREE_OPERAND(frame, 1) = code.emit_operation(
        PLUS_EXPR, code.emit_operation(BIT_AND_EXPR, depth, shadow_frames - 1), 1);
    code.write_word(frame, build_word_constant(annotation.get_site_id()));
    code.write_word(build_word_reference(stack, 0), code.emit_operation(PLUS_EXPR, depth, 1));
    if (const std::optional<allocator> form = find_allocator(as_a<gcall *>(statement)))
      record_allocation(as_a<gcall *>(statement), *form, stack);
    else
      record_indirect_heap_call(as_a<gcall *>(statement), stack);
  }
  if (has_forced_tail_call)  // Nothing may follow it. The caller's next call sets the depth again.
    return;
  for (gimple *exit : returns)
    emitter::create_before(exit).write_word(build_word_reference(stack, 0), depth);
}

bool instrument_accesses() {
  // Accesses through one pointer in a block count once: they mostly share a cache line.
  std::vector<std::pair<gimple *, std::vector<tree>>> samples;
  basic_block block;
  FOR_EACH_BB_FN (block, cfun) {
    std::vector<tree> pointers;
    gimple *last = nullptr;
    const auto close_group = [&] {
      if (!pointers.empty())
        samples.emplace_back(last, std::exchange(pointers, {}));
    };
    for (gimple *statement : list_statements(block)) {
      if (is_gimple_call(statement))  // It may free the block.
        close_group();
      const tree pointer = find_accessed_pointer(statement);
      if (pointer && pointers.size() < 3 && !std::ranges::contains(pointers, pointer)) {
        pointers.push_back(pointer);
        last = statement;
      }
    }
    close_group();
  }
  for (const auto &[before, pointers] : samples)
    sample_accesses(before, pointers);
  return !samples.empty();
}

}  // namespace callheat
