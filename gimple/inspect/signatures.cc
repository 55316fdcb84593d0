#include "core/support/ids.h"

#include "gimple/inspect/signatures.h"
#include "gimple/inspect/traits.h"
#include "gimple/inspect/walk.h"

namespace callheat {
namespace {

using category = value_type::category;

bool has_fixed_size(tree type) { return TYPE_SIZE(type) && tree_fits_uhwi_p(TYPE_SIZE(type)); }

value_type make_scalar(category kind, std::uint32_t bits, bool is_unsigned) {
  return {kind, bits, is_unsigned, 0, kind};
}

value_type describe_type(tree type) {
  if (VOID_TYPE_P(type))
    return {};
  if (POINTER_TYPE_P(type) || TREE_CODE(type) == NULLPTR_TYPE)
    return make_scalar(category::pointer, POINTER_SIZE, true);
  if (INTEGRAL_TYPE_P(type) || TREE_CODE(type) == OFFSET_TYPE)
    return make_scalar(category::integer, TYPE_PRECISION(type), TYPE_UNSIGNED(type));
  const category kind = SCALAR_FLOAT_TYPE_P(type) ? category::real
                        : AGGREGATE_TYPE_P(type)  ? category::aggregate
                                                  : category::other;
  value_type value =
      make_scalar(kind, has_fixed_size(type) ? tree_to_uhwi(TYPE_SIZE(type)) : 0, false);
  value.layout = hash_text(GET_MODE_NAME(TYPE_MODE_RAW(type)));
  const auto add_member = [&](tree member, std::uint64_t position) {
    const value_type inner = describe_type(member);
    value.layout = hash_number(position, hash_signature({inner, {}, false, ""}) ^ value.layout);
    if (inner.bits == value.bits && TREE_CODE(type) == RECORD_TYPE)
      value.passed_as = inner.passed_as;
  };
  if (RECORD_OR_UNION_TYPE_P(type)) {
    value.layout = hash_number(TYPE_ALIGN(TYPE_MAIN_VARIANT(type)), value.layout);
    for (tree field = TYPE_FIELDS(type); field; field = DECL_CHAIN(field))
      if (TREE_CODE(field) == FIELD_DECL && DECL_FIELD_OFFSET(field) &&
          tree_fits_shwi_p(bit_position(field)))
        add_member(TREE_TYPE(field), int_bit_position(field));
  } else if (kind != category::real && TREE_TYPE(type)) {
    add_member(TREE_TYPE(type), 0);
  }
  return value;
}

class signature_builder {
public:
  signature_builder(tree function_type, int flags) {
    const tree result = TREE_TYPE(function_type);
    value.result = describe_type(result);
    if (!VOID_TYPE_P(result) && check_size(result))
      value.result.in_memory = aggregate_value_p(result, function_type);
    value.variadic = stdarg_p(function_type);
    value.returns_twice = flags & ECF_RETURNS_TWICE;
    value.never_returns = flags & ECF_NORETURN;
    for (tree item = TYPE_ATTRIBUTES(function_type); item; item = TREE_CHAIN(item)) {
      const tree name = get_attribute_name(item);
      if (const attribute_spec *spec = lookup_attribute_spec(name);
          spec && spec->affects_type_identity)
        value.convention += std::string(IDENTIFIER_POINTER(name)) + " ";
    }
  }

  void add_parameter(tree type) {
    if (RECORD_OR_UNION_TYPE_P(type) && TYPE_TRANSPARENT_AGGR(type) && first_field(type))
      type = TREE_TYPE(first_field(type));
    if (TREE_ADDRESSABLE(type))  // Passed by invisible reference.
      type = ptr_type_node;
    if (INTEGRAL_TYPE_P(type) && TYPE_PRECISION(type) < TYPE_PRECISION(integer_type_node))
      type = integer_type_node;
    check_size(type);
    value.parameters.push_back(describe_type(type));
  }

  signature value;
  bool is_unusual = false;

private:
  bool check_size(tree type) {
    is_unusual = is_unusual || !has_fixed_size(type);
    return has_fixed_size(type);
  }
};

tree convert_value_type(tree given, const value_type &expected) {
  const value_type own = describe_type(given);
  return own.kind == category::integer && expected.kind == category::integer &&
                 own.bits == expected.bits && own.is_unsigned != expected.is_unsigned
             ? signed_or_unsigned_type_for(expected.is_unsigned, given)
             : given;
}

}  // namespace

// An unusual function and an unusual call get conventions of their own, which match nothing.
signature compute_function_signature(tree decl) {
  const tree type = TREE_TYPE(decl);
  signature_builder builder(type, flags_from_decl_or_type(decl));
  if (prototype_p(type)) {
    for (tree item = TYPE_ARG_TYPES(type); item && !VOID_TYPE_P(TREE_VALUE(item));
         item = TREE_CHAIN(item))
      builder.add_parameter(TREE_VALUE(item));
  } else {
    // An old-style definition is passed promoted arguments, and narrows them itself.
    builder.is_unusual = builder.is_unusual || !DECL_INITIAL(decl);
    for (tree parameter = DECL_ARGUMENTS(decl); parameter; parameter = DECL_CHAIN(parameter))
      builder.add_parameter(DECL_ARG_TYPE(parameter));
  }
  const auto has_named_attribute = [&](const char *name) {
    return lookup_attribute(name, DECL_ATTRIBUTES(decl));
  };
  builder.value.always_inline = has_named_attribute("always_inline");
  // A direct call to a function with either attribute is a diagnostic, and one that reads its
  // return address can distinguish a guard's call from the original one.
  if (builder.is_unusual || DECL_STATIC_CHAIN(decl) || has_named_attribute("error") ||
      has_named_attribute("warning") || has_trait(decl, trait::reads_return_address))
    builder.value.convention += "unusual function";
  return builder.value;
}

signature compute_call_signature(const gcall *call) {
  signature_builder builder(gimple_call_fntype(call), gimple_call_flags(call));
  for (const tree argument : list_arguments(call)) {
    builder.is_unusual = builder.is_unusual || TREE_CODE(argument) == WITH_SIZE_EXPR;
    builder.add_parameter(TREE_TYPE(argument));
  }
  if (builder.is_unusual || gimple_call_chain(call))
    builder.value.convention += "unusual call";
  return builder.value;
}

tree build_converted_type(const gcall *call, const signature &target) {
  std::vector<tree> parameters;
  for (unsigned index = 0; index < target.parameters.size(); index++)
    parameters.push_back(
        convert_value_type(TREE_TYPE(gimple_call_arg(call, index)), target.parameters[index]));
  const tree own_type = gimple_call_fntype(call);
  const tree result = gimple_call_lhs(call) || target.result.in_memory || target.result.bits > 64
                          ? convert_value_type(TREE_TYPE(own_type), target.result)
                          : void_type_node;
  const auto build =
      target.variadic ? build_varargs_function_type_array : build_function_type_array;
  return build_type_attribute_variant(
      build(result, static_cast<int>(parameters.size()), parameters.data()),
      target.convention.empty() ? NULL_TREE : TYPE_ATTRIBUTES(own_type));
}

}  // namespace callheat
