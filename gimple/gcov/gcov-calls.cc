#include "gimple/gcov/gcov-calls.h"

#include "gimple/emit/declare.h"
#include "gimple/gcov/gcov-counters.h"

namespace callheat {
namespace {

// With -fprofile-info-section, GCC puts a pointer to the gcov_info there, and calls no libgcov.
constexpr char unused_info_section[] = ".callheat.unused";

// Returns whether the unit refers to `gcov_name`.
bool redirect_function(const char *gcov_name, const char *runtime_name) {
  auto *node = dyn_cast<cgraph_node *>(find_symbol(gcov_name));
  if (!node || !DECL_EXTERNAL(node->decl))
    return false;
  rename_function(node, runtime_name);
  return true;
}

}  // namespace

void take_over_gcov_interface() {
  redirect_function("__gcov_dump", "callheat_gcov_dump");
  if (redirect_function("__gcov_reset", "callheat_gcov_reset"))
    define_private_words(1, {}, CALLHEAT_RESET_SECTION);
}

void keep_libgcov() {
  const tree type = build_function_type_list(void_type_node, NULL_TREE);
  std::vector<tree> row;
  for (const char *name : {"__gcov_dump", "__gcov_reset"})
    row.push_back(build_fold_addr_expr(declare_external_function(name, type)));
  define_private_words(row.size(), row, CALLHEAT_LIBGCOV_SECTION);

  // libgcov writes to the arrays that no code uses any more.
  varpool_node *variable;
  FOR_EACH_DEFINED_VARIABLE (variable)
    if (find_gcov_array(variable->decl))
      variable->force_output = true;
}

void drop_libgcov() { profile_info_section = unused_info_section; }

void release_gcov_info() {
  varpool_node *variable;
  FOR_EACH_DEFINED_VARIABLE (variable)
    if (const char *section = variable->get_section();
        section && std::string_view(section) == unused_info_section)
      variable->force_output = variable->forced_by_abi = false;
}

}  // namespace callheat
