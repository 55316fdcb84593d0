#include "core/plan/assembly-text.h"
#include "core/profile/symbol-names.h"

#include "gimple/inspect/copy-legality.h"

#include "gimple/emit/declare.h"
#include "gimple/inspect/walk.h"

namespace callheat {
namespace {

bool can_copy_statement(gimple *statement) {
  if (const auto *assembly = dyn_cast<gasm *>(statement))
    return can_repeat_assembly(gimple_asm_string(assembly), !gimple_asm_basic_p(assembly));
  if (const auto *label = dyn_cast<glabel *>(statement))
    return !FORCED_LABEL(gimple_label_label(label)) && !DECL_NONLOCAL(gimple_label_label(label));
  return !is_gimple_call(statement) || !(gimple_call_flags(statement) & ECF_RETURNS_TWICE);
}

}  // namespace

bool can_copy_block(basic_block block) {
  return can_duplicate_block_p(block) &&
         std::ranges::all_of(list_statements(block), can_copy_statement);
}

bool can_copy_body(function *body) {
  return !body->calls_setjmp && !body->has_nonlocal_label && !body->has_forced_label_in_static &&
         std::ranges::all_of(list_statements(body), can_copy_statement);
}

bool is_cloneable(cgraph_node *node) {
  const tree decl = node->decl;
  return has_body(node) && !DECL_EXTERNAL(decl) && tree_versionable_function_p(decl) &&
         !DECL_STATIC_CHAIN(decl) && !DECL_FUNCTION_VERSIONED(decl) && !node->calls_comdat_local &&
         !node->comdat_local_p() &&
         !(flags_from_decl_or_type(decl) & (ECF_RETURNS_TWICE | ECF_NORETURN)) &&
         !DECL_IS_OPERATOR_NEW_P(decl) && !MAIN_NAME_P(DECL_ASSEMBLER_NAME(decl)) &&
         !has_attribute(decl, "always_inline") && !has_attribute(decl, "target_clones") &&
         !has_attribute(decl, "naked") && !has_attribute(decl, "patchable_function_entry") &&
         opt_for_fn(decl, optimize) && !opt_for_fn(decl, optimize_size) && !flag_live_patching &&
         is_symbol_name(get_assembler_name(decl)) && can_copy_body(DECL_STRUCT_FUNCTION(decl));
}

}  // namespace callheat
