// In a shared library, GCC calls every exported function through the PLT and inlines none, because
// another module may interpose it. This splits each function that has such hot calls in three:
//
//   f (x) { body }   =>   f (x) { return f.interposed == 0 ? f.local (x) : f.stock (x); }
//                         static f.local (x) { body }
//                         static f.stock (x) { body }
//
// That changes no behaviour yet. When the whole library is visible, ipa/plt/export-bindings.cc
// binds the calls of the local versions, and has the interposition word say when that is invalid.
#include "core/plan/binding-plan.h"

#include "gimple/emit/fast-path.h"
#include "gimple/inspect/copy-legality.h"
#include "gimple/inspect/signatures.h"
#include "gimple/inspect/traits.h"

#include "ipa/driver/unit-context.h"
#include "ipa/plt/exports.h"

namespace callheat {
namespace {

// The stock version runs only under interposition. With this part of the counts GCC still optimizes
// its hottest code for speed, and inlines into it last.
constexpr std::uint64_t stock_count_divisor = 16;

// The dispatcher's calls have to be jumps, or it would add a frame to every call.
bool can_split_function(cgraph_node *node) {
  const tree decl = node->decl;
  const signature type = compute_function_signature(decl);
  const auto is_forced_tail_call = [](const gimple *statement) {
    return is_gimple_call(statement) && gimple_call_must_tail_p(as_a<const gcall *>(statement));
  };
  return is_cloneable(node) && prototype_p(TREE_TYPE(decl)) && !type.variadic &&
         type.convention.empty() && opt_for_fn(decl, flag_optimize_sibling_calls) &&
         !DECL_STATIC_CONSTRUCTOR(decl) && !DECL_STATIC_DESTRUCTOR(decl) &&
         !has_attribute(decl, "section") &&
         !has_attribute(decl, "no_profile_instrument_function") &&
         std::ranges::none_of(list_statements(DECL_STRUCT_FUNCTION(decl)), is_forced_tail_call);
}

// With LTO, a function of another unit may turn out to be an export, or to have a local version.
bool may_be_bound(cgraph_node *callee, const prepared_profile *profile) {
  if (callee->definition)
    return is_bindable_export(callee);
  if (!flag_generate_lto || fndecl_built_in_p(callee->decl))
    return false;
  const bool is_promoted_target = DECL_ARTIFICIAL(callee->decl) && DECL_WEAK(callee->decl);
  return is_promoted_target ||
         (profile ? profile->name(compute_decl_name_id(callee->decl)).has_value()
                  : !DECL_IN_SYSTEM_HEADER(callee->decl));
}

// The functions with enough calls that may be bound, or that go to another such function.
std::vector<cgraph_node *> collect_functions(const after_promotion &context) {
  std::vector<cgraph_node *> functions;
  std::set<cgraph_node *> visited;
  std::map<const cgraph_node *, std::pair<std::uint64_t, std::uint64_t>> counts_and_sizes;
  const auto visit_call = [&](cgraph_edge *call) {
    if (!is_hot_call(call, context.opts))
      return;
    auto &[count, size] = counts_and_sizes[call->caller];
    count = add_saturating(count, get_count(call->count));
    if (!size && has_body(call->caller))
      size = estimate_size(DECL_STRUCT_FUNCTION(call->caller->decl));
    if ((context.opts.aggressive ||
         is_local_version_profitable(count, size, profile_info->sum_max / get_count_scale())) &&
        visited.insert(call->caller).second && can_split_function(call->caller))
      functions.push_back(call->caller);
  };
  for (const function_copy &copy : context.copies)
    for (cgraph_edge *call = copy.node->callees; call; call = call->next_callee)
      if (is_hot_call(call, context.opts) &&
          may_be_bound(call->callee, context.sites.get_prepared_profile()))
        visit_call(call);
  for (std::size_t index = 0; index < functions.size(); index++) {
    std::vector<cgraph_node *> names = list_aliases(functions[index]);
    names.push_back(functions[index]);
    for (const cgraph_node *name : names)
      for (cgraph_edge *call = name->callers; call; call = call->next_caller)
        visit_call(call);
  }
  return functions;
}

// Replaces the current function's body with one empty block.
basic_block clear_body() {
  const basic_block entry = ENTRY_BLOCK_PTR_FOR_FN(cfun);
  const basic_block block = create_empty_bb(entry);
  add_bb_to_loop(block, entry->loop_father);
  block->count = EXIT_BLOCK_PTR_FOR_FN(cfun)->count = entry->count;
  free_dominance_info(CDI_DOMINATORS);
  remove_edge(single_succ_edge(entry));
  make_single_succ_edge(entry, block, EDGE_FALLTHRU);
  make_single_succ_edge(block, EXIT_BLOCK_PTR_FOR_FN(cfun), 0);
  delete_unreachable_blocks();
  cfun->calls_alloca = false;
  return block;
}

// Emits `return callee (parameters)`, and returns the call.
gcall *emit_forwarding_call(basic_block block, tree callee) {
  emitter code = emitter::create_at_block_end(block, DECL_SOURCE_LOCATION(current_function_decl));
  auto_vec<tree> arguments;
  for (tree parameter = DECL_ARGUMENTS(current_function_decl); parameter;
       parameter = DECL_CHAIN(parameter))
    arguments.safe_push(is_gimple_reg(parameter) ? get_or_create_ssa_default_def(cfun, parameter)
                        : is_gimple_reg_type(TREE_TYPE(parameter)) ? code.emit_assignment(parameter)
                                                                   : parameter);
  gcall *call = gimple_build_call_vec(callee, arguments);
  tree result = DECL_RESULT(current_function_decl);
  if (VOID_TYPE_P(TREE_TYPE(result))) {
    result = NULL_TREE;
  } else if (DECL_BY_REFERENCE(result)) {
    result = get_or_create_ssa_default_def(cfun, result);
    gimple_call_set_lhs(call, build_simple_mem_ref(result));
    gimple_call_set_return_slot_opt(call, true);
  } else if (is_gimple_reg_type(TREE_TYPE(result))) {
    result = make_ssa_name(TREE_TYPE(result));
    gimple_call_set_lhs(call, result);
  } else if (aggregate_value_p(result, current_function_decl)) {
    gimple_call_set_lhs(call, result);
    gimple_call_set_return_slot_opt(call, true);
  } else {
    result = create_tmp_var(TREE_TYPE(result));
    gimple_call_set_lhs(call, result);
  }
  code.add_statement(call);
  code.add_statement(gimple_build_return(result));
  return call;
}

cgraph_node *create_version(cgraph_node *node, const char *suffix, trait kind) {
  cgraph_node *version = clone_function(node, suffix);
  add_trait(version->decl, kind);
  // Lets call edges be redirected to it from a function that it is not a virtual clone of.
  version->icf_merged = true;
  return version;
}

void split_function(cgraph_node *node) {
  const cgraph_node *local = create_version(node, "local", trait::local_version);
  cgraph_node *stock = create_version(node, "stock", trait::stock_version);
  scale_counts(stock, 1, stock_count_divisor);
  stock->tp_first_run = 0;

  const tree word = define_private_words(1);
  add_trait(word, trait::interposition_word);
  varpool_node::get(word)->force_output = true;  // Else GCC finds that nothing writes to it.

  const function_scope scope(node);
  gcall *call = emit_forwarding_call(clear_body(), stock->decl);
  fast_path path(call);
  path.require_condition(EQ_EXPR, path.read_word(build_word_reference(word, 0)),
                         build_word_constant(0), profile_probability::always());
  path.yield_call(local->decl, gimple_call_fntype(call), list_arguments(call));
  repair_function();
  execute_update_addresses_taken();
  remove_unused_locals();
  update_max_bb_count();
  cgraph_edge::rebuild_edges();
  add_trait(node->decl, trait::dispatcher);
}

}  // namespace

proposals propose_promote_plt(const after_promotion &context) {
  // These options instrument, or patch, each function's entry.
  if (!flag_shlib || !flag_semantic_interposition || !context.opts.promotes_calls() ||
      flag_sanitize || flag_sanitize_coverage || profile_flag || flag_patchable_function_entry ||
      flag_split_stack || flag_tm)
    co_return;
  for (cgraph_node *node : collect_functions(context))
    co_yield make_change(proposal_site::create_in(node->decl),
                         {action::local_version, "a local version", "for calls within the library",
                          get_count(node->count), estimate_size(DECL_STRUCT_FUNCTION(node->decl))},
                         [&] { split_function(node); });
}

}  // namespace callheat
