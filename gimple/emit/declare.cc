#include "core/profile/symbol-names.h"

#include "gimple/emit/declare.h"

#include "gimple/inspect/walk.h"

namespace callheat {
namespace {

tree create_symbol(const std::string &name, tree type) {
  const tree identifier = get_identifier(name.c_str());
  const tree decl = build_decl(
      BUILTINS_LOCATION, FUNC_OR_METHOD_TYPE_P(type) ? FUNCTION_DECL : VAR_DECL, identifier, type);
  SET_DECL_ASSEMBLER_NAME(decl, identifier);
  // Also keeps LTO from warning that the type differs from the definition's.
  DECL_ARTIFICIAL(decl) = 1;
  DECL_IGNORED_P(decl) = 1;
  TREE_ADDRESSABLE(decl) = 1;
  TREE_USED(decl) = 1;
  return decl;
}

void make_public(tree decl, symbol_visibility visibility) {
  TREE_PUBLIC(decl) = 1;
  DECL_VISIBILITY(decl) = visibility;
  DECL_VISIBILITY_SPECIFIED(decl) = visibility != VISIBILITY_DEFAULT;
}

tree create_external(const std::string &name, tree type, symbol_visibility visibility) {
  const tree decl = create_symbol(name, type);
  DECL_EXTERNAL(decl) = 1;
  make_public(decl, visibility);
  if (VAR_P(decl))
    varpool_node::get_create(decl);
  else
    cgraph_node::get_create(decl);
  return decl;
}

cgraph_node *define_alias(tree alias, symtab_node *target) {
  TREE_STATIC(alias) = 1;
  cgraph_node *node = cgraph_node::create_alias(alias, target->decl);
  node->resolve_alias(target, node->transparent_alias);
  node->lto_file_data = target->lto_file_data;
  return node;
}

void make_weak(tree decl) {
  DECL_WEAK(decl) = 1;
  add_attribute(decl, "weak");  // What makes GCC emit the directive for an undefined symbol.
}

bool is_needed_by_own_code(symtab_node *node) {
  const auto is_own = [](const symtab_node *user) { return !DECL_EXTERNAL(user->decl); };
  ipa_ref *reference = nullptr;
  for (unsigned index = 0; node->iterate_referring(index, reference); index++)
    if (is_own(reference->referring))
      return true;
  return is_a<cgraph_node *>(node) && static_cast<cgraph_node *>(node)->callers;
}

// GCC's own numbering restarts if the garbage collector frees the stem's identifier.
std::string make_numbered_name(const std::string &stem, const char *suffix) {
  static unsigned long name_count = 0;
  return IDENTIFIER_POINTER(clone_function_name(stem.c_str(), suffix, name_count++));
}

tree build_word_array_type(unsigned size) { return build_array_type_nelts(uint64_type_node, size); }

}  // namespace

void set_initializer(tree array, const std::vector<tree> &values) {
  vec<constructor_elt, va_gc> *elements = nullptr;
  for (std::size_t index = 0; index < values.size(); index++)
    CONSTRUCTOR_APPEND_ELT(elements, size_int(index),
                           fold_convert(TREE_TYPE(TREE_TYPE(array)), values[index]));
  DECL_INITIAL(array) = build_constructor(TREE_TYPE(array), elements);
  TREE_STATIC(DECL_INITIAL(array)) = TREE_CONSTANT(DECL_INITIAL(array)) = 1;
}

symtab_node *find_symbol(const std::string &name) {
  return symtab_node::get_for_asmname(get_identifier(name.c_str()));
}

bool was_discarded(const symtab_node *node) {
  return !node->definition && !DECL_EXTERNAL(node->decl);
}

tree declare_runtime_hook(const char *name, unsigned words) {
  if (const symtab_node *known = find_symbol(name))
    return known->decl;
  std::vector<tree> parameters(words, uint64_type_node);
  const tree decl = create_external(
      name, build_function_type_array(void_type_node, static_cast<int>(words), parameters.data()),
      VISIBILITY_HIDDEN);
  TREE_NOTHROW(decl) = 1;
  add_attribute(decl, "leaf");
  return decl;
}

tree declare_runtime_variable(const char *name, unsigned words, bool is_thread_local) {
  if (const symtab_node *known = find_symbol(name))
    return known->decl;
  const tree decl = create_external(name, build_word_array_type(words), VISIBILITY_HIDDEN);
  SET_DECL_ALIGN(decl, 64);
  DECL_USER_ALIGN(decl) = 1;
  if (is_thread_local)
    set_decl_tls_model(decl, decl_default_tls_model(decl));
  return decl;
}

tree build_word_constant(std::uint64_t value) { return build_int_cstu(uint64_type_node, value); }

tree build_word_reference(tree array, unsigned index) {
  return build4(ARRAY_REF, uint64_type_node, array, size_int(index), NULL_TREE, NULL_TREE);
}

tree define_private_words(unsigned size, const std::vector<tree> &initial, const char *section) {
  // Variables that LTO's last stage adds must not clash with those that it has read.
  const tree decl = create_symbol(make_numbered_name("callheat", flag_ltrans ? "late"
                                                                 : in_lto_p  ? "link"
                                                                             : "data"),
                                  build_word_array_type(size));
  TREE_STATIC(decl) = 1;
  // Arrays in one section must lie end to end.
  SET_DECL_ALIGN(decl, 64);
  DECL_USER_ALIGN(decl) = 1;
  if (!initial.empty())
    set_initializer(decl, initial);
  if (section) {
    set_decl_section_name(decl, section);
    DECL_PRESERVE_P(decl) = 1;
    add_attribute(decl, "retain");  // To lld, naming a section's bounds is no use of it.
  }
  varpool_node::add(decl);
  return decl;
}

tree declare_external_function(const std::string &name, tree type) {
  const symtab_node *known = find_symbol(name);
  return known ? known->decl : create_external(name, type, VISIBILITY_DEFAULT);
}

tree declare_non_builtin(tree built_in) {
  const tree declaration = create_external(
      IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(built_in)), TREE_TYPE(built_in),
      DECL_VISIBILITY_SPECIFIED(built_in) ? DECL_VISIBILITY(built_in) : VISIBILITY_DEFAULT);
  DECL_ATTRIBUTES(declaration) = DECL_ATTRIBUTES(built_in);
  TREE_NOTHROW(declaration) = 1;
  return declaration;
}

tree declare_weak_reference(const std::string &name, tree type, symbol_visibility visibility) {
  symtab_node *known = find_symbol(name);
  if (!known) {
    const tree decl = create_external(name, type, visibility);
    make_weak(decl);
    TREE_READONLY(decl) = VAR_P(decl);
    return decl;
  }
  if (DECL_WEAK(known->decl) || !DECL_EXTERNAL(known->decl) || VAR_P(known->decl))
    return known->decl;
  // LTO breaks a weakref whose target turns out to be COMDAT. A symbol that the unit's own code
  // needs has to exist anyway, and any other can be made weak itself.
  if (flag_generate_lto && is_mangled(name)) {
    if (!is_needed_by_own_code(known))
      make_weak(known->decl);
    return known->decl;
  }
  // Marking the unit's own declaration weak would weaken the program's references too.
  const std::string alias_name = name + ".callheat.weak";
  if (const symtab_node *alias = find_symbol(alias_name))
    return alias->decl;
  const tree alias = create_symbol(alias_name, TREE_TYPE(known->decl));
  DECL_WEAK(alias) = 1;
  add_attribute(alias, "weakref");
  return define_alias(alias, known)->decl;
}

tree declare_missing_symbol() {
  return declare_weak_reference("callheat.missing", char_type_node, VISIBILITY_HIDDEN);
}

tree build_pointer_array_type(unsigned size) { return build_array_type_nelts(ptr_type_node, size); }

tree define_private_pointers(const std::vector<tree> &values) {
  const tree decl = create_symbol(make_numbered_name("callheat", "table"),
                                  build_pointer_array_type(values.size()));
  TREE_STATIC(decl) = TREE_READONLY(decl) = 1;
  set_initializer(decl, values);
  varpool_node::add(decl);
  return decl;
}

void export_pointers(const std::string &name, const std::vector<tree> &values) {
  const tree decl = create_symbol(name, build_pointer_array_type(values.size()));
  make_public(decl, VISIBILITY_HIDDEN);
  TREE_STATIC(decl) = TREE_READONLY(decl) = DECL_WEAK(decl) = 1;
  set_initializer(decl, values);
  varpool_node::add(decl);
}

void export_alias(cgraph_node *target, const std::string &name) {
  if (!is_symbol_name(name) || find_symbol(name))
    return;
  const tree alias = create_symbol(name, TREE_TYPE(target->decl));
  make_public(alias, VISIBILITY_HIDDEN);
  DECL_WEAK(alias) = 1;
  define_alias(alias, target)->externally_visible = true;
  target->local = false;
}

tree define_opaque_alias(cgraph_node *target, tree type) {
  const tree alias =
      create_symbol(make_numbered_name(get_assembler_name(target->decl), "callheat.cast"), type);
  add_attribute(alias, "noipa");
  return define_alias(alias, target)->decl;
}

cgraph_node *clone_function(cgraph_node *original, const char *suffix) {
  cgraph_node *clone =
      original->create_version_clone_with_body(vNULL, nullptr, nullptr, nullptr, nullptr, suffix);
  // Clones can differ only in their annotations, which identical code folding does not see.
  add_attribute(clone->decl, "no_icf");
  DECL_PRESERVE_P(clone->decl) = 0;
  clone->tp_first_run = original->tp_first_run;
  return clone;
}

void rename_function(cgraph_node *node, const std::string &name) {
  DECL_NAME(node->decl) = get_identifier(name.c_str());
  symtab->change_decl_assembler_name(node->decl, DECL_NAME(node->decl));
}

void make_comdat(cgraph_node *node, const std::string &name) {
  rename_function(node, name);
  make_public(node->decl, VISIBILITY_HIDDEN);
  DECL_COMDAT(node->decl) = DECL_WEAK(node->decl) = 1;
  node->set_comdat_group(DECL_ASSEMBLER_NAME(node->decl));
  node->externally_visible = node->forced_by_abi = true;
  node->local = node->unique_name = false;
  node->resolution = LDPR_UNKNOWN;
}

void add_attribute(tree decl, const char *name) {
  if (!has_attribute(decl, name))
    DECL_ATTRIBUTES(decl) = tree_cons(get_identifier(name), NULL_TREE, DECL_ATTRIBUTES(decl));
}

bool has_attribute(tree decl, const char *name) {
  return lookup_attribute(name, DECL_ATTRIBUTES(decl)) != NULL_TREE;
}

}  // namespace callheat
