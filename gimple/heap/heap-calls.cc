#include "gimple/heap/heap-calls.h"

#include "gimple/emit/declare.h"
#include "gimple/emit/fast-path.h"
#include "gimple/inspect/walk.h"

namespace callheat {
namespace {

bool is_word(tree value) {
  const tree type = TREE_TYPE(value);
  return (POINTER_TYPE_P(type) || INTEGRAL_TYPE_P(type)) && TYPE_PRECISION(type) == POINTER_SIZE;
}

bool has_standard_result(const gcall *call, heap_operation operation) {
  const tree type = gimple_call_return_type(call);
  if (operation == heap_operation::release)
    return !gimple_call_lhs(call);
  return operation == heap_operation::allocate_indirectly ? INTEGRAL_TYPE_P(type)
                                                          : POINTER_TYPE_P(type);
}

const heap_function *find_by_name(std::string_view name) {
  const heap_function *function = std::ranges::find(heap_functions, name, &heap_function::name);
  return function == std::end(heap_functions) ? nullptr : function;
}

const heap_function *find_by_prototype(const gcall *call) {
  std::string prototype;
  for (const tree argument : list_arguments(call))
    prototype += !is_word(argument) ? '?' : POINTER_TYPE_P(TREE_TYPE(argument)) ? 'p' : 'i';
  const tree result_type = gimple_call_return_type(call);
  if (VOID_TYPE_P(result_type))
    return prototype == "p" ? find_by_name("free") : nullptr;
  if (!POINTER_TYPE_P(result_type))
    return nullptr;
  return find_by_name(prototype == "i"    ? "malloc"
                      : prototype == "ii" ? "calloc"
                      : prototype == "pi" ? "realloc"
                                          : "");
}

}  // namespace

const heap_function *find_heap_function(gcall *call) {
  const tree callee = gimple_call_fndecl(call);
  if (!callee || !DECL_EXTERNAL(callee) || gimple_call_must_tail_p(call) || !returns_normally(call))
    return nullptr;
  // In a partition of an LTO link, a function of another partition is external too.
  if (const cgraph_node *node = cgraph_node::get(callee); node && node->in_other_partition)
    return nullptr;
  const heap_function *function = find_by_name(get_assembler_name(callee));
  const bool is_standard = function && gimple_call_num_args(call) == function->argument_count &&
                           std::ranges::all_of(list_arguments(call), is_word) &&
                           has_standard_result(call, function->operation);
  return is_standard ? function : nullptr;
}

std::optional<heap_function_candidate> find_indirect_heap_function(gcall *call) {
  const tree pointer = gimple_call_fn(call);
  if (!pointer || TREE_CODE(pointer) != SSA_NAME || SSA_NAME_OCCURS_IN_ABNORMAL_PHI(pointer) ||
      gimple_call_must_tail_p(call) || gimple_call_chain(call) || !returns_normally(call) ||
      TREE_CODE(gimple_call_fntype(call)) != FUNCTION_TYPE)
    return std::nullopt;
  const heap_function *function = find_by_prototype(call);
  if (!function)
    return std::nullopt;
  const symtab_node *known = find_symbol(function->name);
  if (known && (!DECL_EXTERNAL(known->decl) || TREE_CODE(known->decl) != FUNCTION_DECL))
    return std::nullopt;
  return heap_function_candidate{
      *function,
      known ? known->decl
            : declare_weak_reference(function->name, gimple_call_fntype(call), VISIBILITY_DEFAULT)};
}

}  // namespace callheat
