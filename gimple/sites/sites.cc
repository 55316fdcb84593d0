#include "gimple/sites/sites.h"

#include "gimple/branch/hammock.h"
#include "gimple/inspect/walk.h"
#include "gimple/switch/goto-sites.h"

namespace callheat {
namespace {

std::string get_public_callee_name(const gcall *call) {
  const tree callee = gimple_call_fndecl(call);
  return callee && TREE_PUBLIC(callee) ? get_assembler_name(callee) : "";
}

bool is_integer(tree value) { return INTEGRAL_TYPE_P(TREE_TYPE(value)); }

// A program is free to declare a function of one of these names with other types.
bool has_pointer_first(const gcall *call) {
  return gimple_call_num_args(call) > 0 && POINTER_TYPE_P(TREE_TYPE(gimple_call_arg(call, 0)));
}

// A program may call the ABI's function itself, with types that change from call to call.
bool is_dynamic_cast(const gcall *call) {
  if (get_public_callee_name(call) != "__dynamic_cast" || !has_pointer_first(call) ||
      !gimple_call_lhs(call))
    return false;
  const std::vector<tree> arguments = list_arguments(call);
  return std::ranges::all_of(arguments | std::views::drop(1), is_gimple_min_invariant);
}

struct c_allocator {
  std::string_view name;
  unsigned argument_count;
  allocator form;
};
constexpr c_allocator c_allocators[] = {
    {"malloc", 1, {0}},
    {"calloc", 2, {0, 1}},
    {"realloc", 2, {1, -1, true}},
    {"reallocarray", 3, {1, 2, true}},
    {"aligned_alloc", 2, {1}},
    {"memalign", 2, {1}},
    {"posix_memalign", 3, {2, -1, false, true}},
};

// Fewer cases than this never become a table.
constexpr unsigned min_table_labels = 4;

}  // namespace

std::optional<site_kind> classify_site(gimple *statement) {
  if (const auto *table = dyn_cast<gswitch *>(statement)) {
    if (gimple_switch_num_labels(table) <= min_table_labels ||
        TYPE_PRECISION(TREE_TYPE(gimple_switch_index(table))) > 64)
      return std::nullopt;
    return site_kind::table;
  }
  if (is_a<gcond *>(statement))
    return site_kind::branch;
  if (find_goto_index(statement))
    return site_kind::computed_goto;
  const auto *call = dyn_cast<gcall *>(statement);
  // Nothing may come before a call that returns twice in its block.
  if (!call || gimple_call_internal_p(call) || gimple_call_va_arg_pack_p(call) ||
      gimple_call_flags(call) & ECF_RETURNS_TWICE)
    return std::nullopt;
  const tree callee = gimple_call_fndecl(call);
  if (!callee)
    return find_vtable_access(call) ? site_kind::virtual_call : site_kind::indirect_call;
  // A fast path or a hook would put code after it.
  if (gimple_call_must_tail_p(call))
    return std::nullopt;
  if (find_allocator(call))
    return site_kind::allocation;
  if (find_library_function(call))
    return site_kind::library_call;
  if (is_dynamic_cast(call))
    return site_kind::cast;
  if (fndecl_built_in_p(callee))
    return std::nullopt;
  return site_kind::direct_call;
}

std::vector<std::pair<gimple *, site_kind>> collect_sites() {
  std::vector<std::pair<gimple *, site_kind>> sites;
  for (gimple *statement : list_statements(cfun))
    if (const std::optional<site_kind> kind = classify_site(statement);
        kind && (kind != site_kind::branch || may_become_select(as_a<gcond *>(statement))))
      sites.emplace_back(statement, *kind);
  std::ranges::stable_sort(sites, {}, [](const auto &site) {
    return site.second == site_kind::library_call
               ? get_info(*find_library_function(as_a<gcall *>(site.first))).generation
               : get_info(site.second).generation;
  });
  return sites;
}

std::vector<tree> list_probe_operands(gimple *statement, site_kind kind) {
  const tree none = build_zero_cst(uint64_type_node);
  const auto *call = dyn_cast<gcall *>(statement);
  switch (kind) {
  case site_kind::indirect_call:
    return {get_called_pointer(call), none};
  case site_kind::virtual_call:
    return {get_called_pointer(call), find_vtable_access(call)->vptr};
  case site_kind::table:
    return {gimple_switch_index(as_a<gswitch *>(statement))};
  case site_kind::computed_goto:
    return {find_goto_index(statement)};
  case site_kind::branch:
    return {build2(gimple_cond_code(statement), boolean_type_node, gimple_cond_lhs(statement),
                   gimple_cond_rhs(statement))};
  case site_kind::library_call: {
    const library_function function = *find_library_function(call);
    const unsigned scan_count = get_info(function).count_scan_arguments();
    const tree length = get_length_argument(call, function);
    return {build_int_cstu(uint64_type_node, static_cast<unsigned>(function)),
            scan_count > 0 ? gimple_call_arg(call, 0) : none,
            scan_count > 1 ? gimple_call_arg(call, 1) : none, length ? length : none};
  }
  case site_kind::cast:
    return {gimple_call_arg(call, 0)};
  case site_kind::direct_call:
  case site_kind::allocation:
    break;
  }
  return {};
}

tree get_called_pointer(const gcall *call) {
  const tree target = gimple_call_fn(call);
  return TREE_CODE(target) == OBJ_TYPE_REF ? OBJ_TYPE_REF_EXPR(target) : target;
}

std::optional<vtable_access> find_vtable_access(const gcall *call) {
  const tree target = gimple_call_fn(call);
  // Only the C++ front end's mark promises that the table never changes.
  if (!virtual_method_call_p(target) || TREE_CODE(get_called_pointer(call)) != SSA_NAME)
    return std::nullopt;
  const gimple *load = SSA_NAME_DEF_STMT(get_called_pointer(call));
  if (!gimple_assign_load_p(load) || TREE_CODE(gimple_assign_rhs1(load)) != MEM_REF)
    return std::nullopt;
  tree vptr = TREE_OPERAND(gimple_assign_rhs1(load), 0);
  std::uint64_t offset = TREE_INT_CST_LOW(TREE_OPERAND(gimple_assign_rhs1(load), 1));
  if (TREE_CODE(vptr) != SSA_NAME)
    return std::nullopt;
  if (const auto *sum = dyn_cast<gassign *>(SSA_NAME_DEF_STMT(vptr));
      sum && gimple_assign_rhs_code(sum) == POINTER_PLUS_EXPR &&
      TREE_CODE(gimple_assign_rhs2(sum)) == INTEGER_CST) {
    vptr = gimple_assign_rhs1(sum);
    offset += TREE_INT_CST_LOW(gimple_assign_rhs2(sum));
  }
  if (TREE_CODE(vptr) != SSA_NAME || SSA_NAME_OCCURS_IN_ABNORMAL_PHI(vptr) ||
      offset != tree_to_uhwi(OBJ_TYPE_REF_TOKEN(target)) * POINTER_SIZE_UNITS)
    return std::nullopt;
  return vtable_access{vptr, offset};
}

std::optional<allocator> find_allocator(const gcall *call) {
  const std::string name = get_public_callee_name(call);
  if ((name.starts_with("_Znwm") || name.starts_with("_Znam")) &&
      (DECL_IS_REPLACEABLE_OPERATOR_NEW_P(gimple_call_fndecl(call)) ||
       name.contains("RKSt9nothrow_t")))
    return allocator{0, -1, false, false, true};
  const auto found = std::ranges::find(c_allocators, name, &c_allocator::name);
  if (found == std::end(c_allocators) || gimple_call_num_args(call) != found->argument_count)
    return std::nullopt;
  const allocator &form = found->form;
  const tree result = gimple_call_return_type(call);
  const bool has_expected_types =
      (form.returns_status ? INTEGRAL_TYPE_P(result) : POINTER_TYPE_P(result)) &&
      is_integer(gimple_call_arg(call, form.size_argument)) &&
      (form.factor_argument < 0 || is_integer(gimple_call_arg(call, form.factor_argument))) &&
      (form.resizes || form.returns_status) == has_pointer_first(call);
  return has_expected_types ? std::optional(form) : std::nullopt;
}

bool releases_block(const gcall *call) {
  const std::string name = get_public_callee_name(call);
  return (name == "free" || name == "free_sized" || name == "free_aligned_sized" ||
          name.starts_with("_ZdlPv") || name.starts_with("_ZdaPv")) &&
         name.substr(std::min<std::size_t>(6, name.size())) != "S_" &&  // Placement delete.
         has_pointer_first(call);
}

std::uint64_t hash_body(function *body) {
  std::uint64_t hash = 0;
  const auto add = [&](std::uint64_t value) { hash = hash_number(value, hash); };
  const auto add_constant = [&](tree operand) {
    if (operand && TREE_CODE(operand) == INTEGER_CST)
      add(TREE_INT_CST_LOW(operand));
  };
  std::unordered_map<basic_block, std::size_t> positions;
  basic_block block;
  FOR_EACH_BB_FN (block, body)
    positions.emplace(block, positions.size() + 1);
  FOR_EACH_BB_FN (block, body) {
    for (gimple *statement : list_statements(block)) {
      if (const auto *call = dyn_cast<gcall *>(statement)) {
        const tree callee = gimple_call_fndecl(call);
        const std::string name = callee ? get_assembler_name(callee) : "";
        hash = hash_text(name.substr(0, name.find('.')), hash);
      } else if (const auto *test = dyn_cast<gcond *>(statement)) {
        hash = hash_text(get_tree_code_name(gimple_cond_code(test)), hash);
        add_constant(gimple_cond_rhs(test));
      } else if (const auto *table = dyn_cast<gswitch *>(statement)) {
        for (unsigned index = 0; index < gimple_switch_num_labels(table); index++)
          add_constant(CASE_LOW(gimple_switch_label(table, index)));
      } else if (gimple_num_ops(statement) == 3 && is_gimple_assign(statement)) {
        hash = hash_text(get_tree_code_name(gimple_assign_rhs_code(statement)), hash);
        add_constant(gimple_assign_rhs2(statement));
      }
    }
    edge out;
    edge_iterator next;
    FOR_EACH_EDGE (out, next, block->succs)
      add(positions[out->dest]);
  }
  return hash;
}

}  // namespace callheat
