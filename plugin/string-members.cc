#include "plugin/string-members.h"

#include "compat/versions.h"

#include "gimple/emit/declare.h"

namespace callheat {
namespace {

bool has_name(tree decl, const char *name) {
  return DECL_NAME(decl) && id_equal(DECL_NAME(decl), name);
}

// GCC reports no typedef to a plugin. <string> defines functions that return this one.
bool returns_string(tree decl) {
  const tree type = TREE_CODE(decl) == FUNCTION_DECL ? TREE_TYPE(TREE_TYPE(decl)) : NULL_TREE;
  const tree name = type && TREE_CODE(type) == RECORD_TYPE ? TYPE_NAME(type) : NULL_TREE;
  const tree scope = name && TREE_CODE(name) == TYPE_DECL ? DECL_CONTEXT(name) : NULL_TREE;
  return scope && has_name(name, "string") && TREE_CODE(scope) == NAMESPACE_DECL &&
         has_name(scope, "std");
}

std::vector<tree> list_out_of_line_members(tree type) {
  std::vector<tree> members;
  for (tree member = TYPE_FIELDS(type); member; member = DECL_CHAIN(member))
    if (TREE_CODE(member) == FUNCTION_DECL && !DECL_DECLARED_INLINE_P(member) &&
        !DECL_CXX_CONSTRUCTOR_P(member) && !DECL_CXX_DESTRUCTOR_P(member))
      members.push_back(member);
  return members;
}

}  // namespace

void string_member_marker::inspect_declaration(tree decl) {
  if (is_finished_ || !decl || !DECL_P(decl) || !TREE_TYPE(decl))
    return;
  if (!string_type_ && returns_string(decl))
    string_type_ = TYPE_MAIN_VARIANT(TREE_TYPE(TREE_TYPE(decl)));
  if (!string_type_ || !COMPLETE_TYPE_P(string_type_))
    return;
  if (!sample_member_) {
    const std::vector<tree> members = list_out_of_line_members(string_type_);
    is_finished_ = members.empty();
    sample_member_ = is_finished_ ? NULL_TREE : members.front();
  }
  if (is_finished_ || !is_extern_template_member(sample_member_))
    return;
  is_finished_ = true;
  for (const tree member : list_out_of_line_members(string_type_))
    if (is_extern_template_member(member) && !has_attribute(member, "noinline")) {
      DECL_DECLARED_INLINE_P(member) = DECL_NO_INLINE_WARNING_P(member) = 1;
      // So the early passes leave the callers as they are without the body.
      add_attribute(member, "noipa");
    }
}

}  // namespace callheat
