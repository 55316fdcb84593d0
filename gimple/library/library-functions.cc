#include "gimple/library/library-functions.h"

#include "gimple/inspect/trust.h"

namespace callheat {

std::optional<library_function> find_library_function(const gcall *call) {
  if (!gimple_call_builtin_p(call, BUILT_IN_NORMAL))
    return std::nullopt;
  const built_in_function code = DECL_FUNCTION_CODE(gimple_call_fndecl(call));
#define CALLHEAT_MATCH(name, built_in, fortified, ...)                                             \
  if (code == BUILT_IN_##built_in || code == BUILT_IN_##fortified)                                 \
    return library_function::name;
  CALLHEAT_LIBRARY_FUNCTIONS(CALLHEAT_MATCH)
  return std::nullopt;
}

tree get_length_argument(const gcall *call, library_function function) {
  const int index = get_info(function).length_argument;
  return index < 0 ? NULL_TREE : gimple_call_arg(call, index);
}

std::optional<std::string_view> find_constant_string(tree pointer) {
  if (TREE_CODE(pointer) != ADDR_EXPR)
    return std::nullopt;
  const tree base = get_base_address(TREE_OPERAND(pointer, 0));
  symtab_node *variable =
      base && VAR_P(base) && is_global_var(base) ? symtab_node::get(base) : nullptr;
  const bool is_trusted =
      variable ? is_trusted_definition(variable) : base && TREE_CODE(base) == STRING_CST;
  const char *text = is_trusted ? c_getstr(pointer) : nullptr;
  return text ? std::optional(text) : std::nullopt;
}

}  // namespace callheat
