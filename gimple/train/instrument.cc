#include "callheat/live-format.h"

#include "gimple/train/instrument.h"

#include "gimple/emit/declare.h"
#include "gimple/emit/emitter.h"
#include "gimple/inspect/walk.h"
#include "gimple/sites/sites.h"

namespace callheat {
namespace {

constexpr unsigned word_bytes = sizeof(std::uint64_t);

// This thread's word of callheat_callers.
tree emit_caller_reference(emitter &code) {
  const tree word =
      build_word_reference(declare_runtime_variable("callheat_callers", caller_words, false), 0);
  if (has_atomic_counters() && builtin_decl_explicit_p(BUILT_IN_THREAD_POINTER)) {
    const tree thread =
        code.convert_to_word(code.emit_call(builtin_decl_explicit(BUILT_IN_THREAD_POINTER), {}));
    TREE_OPERAND(word, 1) = code.emit_operation(
        BIT_AND_EXPR, code.emit_operation(TRUNC_DIV_EXPR, thread, page_bytes / caller_line_words),
        caller_words - caller_line_words);
  }
  return word;
}

// Emits the countdown of a sampled site, and returns the emitter for its hook. With atomic
// counters, the hook is always called once there are threads.
emitter emit_countdown(gimple *statement, tree state) {
  emitter code = emitter::create_before(statement);
  const tree skip = build_word_reference(state, offsetof(site_state, skip) / word_bytes);
  tree remaining = code.emit_operation(MINUS_EXPR, code.read_word(skip), 1);
  if (has_atomic_counters()) {
    const tree flag = code.read_word(
        build_word_reference(declare_runtime_variable("callheat_is_single_threaded", 1, false), 0));
    const tree is_single = code.convert_to_word(
        code.emit_load(unsigned_char_type_node, code.emit_conversion(ptr_type_node, flag)));
    code.emit_conditional(NE_EXPR, is_single, build_word_constant(0), profile_probability::even())
        .write_word(skip, remaining);
    remaining =
        code.emit_operation(BIT_IOR_EXPR, remaining, code.emit_operation(MINUS_EXPR, is_single, 1));
  } else {
    code.write_word(skip, remaining);
  }
  const tree signed_remaining = code.emit_conversion(long_integer_type_node, remaining);
  return code.emit_conditional(LT_EXPR, signed_remaining, build_zero_cst(long_integer_type_node),
                               profile_probability::very_unlikely());
}

void emit_probe(gimple *statement, id site, const char *hook, bool is_sampled,
                std::vector<tree> operands) {
  const tree state =
      define_private_words(sizeof(site_state) / word_bytes,
                           {build_word_constant(site), build_word_constant(has_atomic_counters())});
  emitter code = is_sampled ? emit_countdown(statement, state) : emitter::create_before(statement);
  for (tree &operand : operands)
    if (COMPARISON_CLASS_P(operand))
      operand = code.emit_assignment(operand);
  operands.insert(operands.begin(), code.emit_address(state));
  code.emit_hook(hook, operands);
}

bool loads_volatile(gimple *statement) {
  return gimple_has_volatile_ops(statement) && gimple_assign_load_p(statement);
}

// The outermost loops that have a normal exit, other than by a flag that a signal handler may set.
std::unordered_set<const class loop *> find_terminating_loops() {
  std::unordered_set<const class loop *> terminating;
  basic_block block;
  FOR_EACH_BB_FN (block, cfun) {
    const class loop *outermost = loop_outermost(block->loop_father);
    for (const edge out : block->succs)
      if (!(out->flags & (EDGE_EH | EDGE_ABNORMAL)) &&
          loop_outermost(out->dest->loop_father) != outermost) {
        if (std::ranges::none_of(list_statements(block), loads_volatile))
          terminating.insert(outermost);
        break;
      }
  }
  return terminating;
}

}  // namespace

std::size_t instrument_sites(const std::vector<annotated_site> &sites, bool by_caller) {
  tree caller = build_word_constant(0);
  if (by_caller) {
    emitter code = emitter::create_at_entry();
    caller = code.read_word(emit_caller_reference(code));
  }
  std::size_t probe_count = 0;
  for (const auto &[statement, annotation] : sites) {
    const std::optional<site_kind> kind = classify_site(statement);
    if (!kind || !get_info(*kind).hook)
      continue;
    std::vector<tree> operands = list_probe_operands(statement, *kind);
    if (is_indirect_call(*kind))
      operands.push_back(caller);
    emit_probe(statement, annotation.get_site_id(), get_info(*kind).hook,
               get_info(*kind).is_sampled, std::move(operands));
    probe_count++;
  }
  return probe_count;
}

void instrument_histogram(const top_value_histogram &histogram, id site) {
  emit_probe(histogram.statement, site, "callheat_probe_top_value", true,
             {histogram.counters, histogram.value});
}

void emit_caller_id_store(const annotated_site &site) {
  emitter code = emitter::create_before(site.statement);
  code.write_word(emit_caller_reference(code), build_word_constant(site.note.get_site_id()));
}

void instrument_entry(const entry_data &data) {
  const tree state =
      define_private_words(sizeof(entry_state) / word_bytes, {}, CALLHEAT_ENTRY_SECTION);
  DECL_NONALIASED(state) = 1;
  const tree is_registered =
      build_word_reference(state, offsetof(entry_state, is_registered) / word_bytes);
  emitter entry = emitter::create_at_entry();
  emitter code =
      entry.emit_conditional(EQ_EXPR, entry.read_word(is_registered), build_word_constant(0),
                             profile_probability::very_unlikely());
  const auto emit_address = [&](tree decl) {
    return decl ? code.emit_address(decl) : build_word_constant(0);
  };
  const std::vector<tree> arguments{
      emit_address(state), emit_address(data.time_counter), build_word_constant(data.function),
      emit_address(data.may_be_target ? current_function_decl : NULL_TREE),
      emit_address(data.symbol_list)};
  // Only the hook may set the flag if other threads rely on it.
  if (has_atomic_counters())
    return code.emit_hook("callheat_record_entry", arguments);
  // A call that accesses no memory lets the loops that inline it keep their counters in registers.
  constexpr char hook[] = "callheat_record_entry_novops";
  DECL_IS_NOVOPS(declare_runtime_hook(hook, arguments.size())) = 1;
  code.write_word(is_registered, build_word_constant(1));
  code.emit_hook(hook, arguments);
}

void store_counters_in_endless_loops() {
  if (!current_loops || has_atomic_counters())
    return;
  const std::unordered_set<const class loop *> terminating = find_terminating_loops();
  for (const class loop *loop : loops_list(cfun, 0))
    if (loop_depth(loop) == 1 && !bb_has_abnormal_pred(loop->header) && !terminating.contains(loop))
      emitter::create_at_block_start(loop->header).emit_barrier(true);
}

}  // namespace callheat
