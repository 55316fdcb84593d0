// Symbols that the plugin adds to a unit, and references that cannot break a link.
#pragma once

#include "compat/gcc-headers.h"

namespace callheat {

// A function of the training runtime that takes this many words and returns nothing.
tree declare_runtime_hook(const char *name, unsigned words);
// A variable of the training runtime, as an array of words.
tree declare_runtime_variable(const char *name, unsigned words, bool is_thread_local);

// A new array of words, private to the unit. `initial` gives its first elements, as integers or
// addresses; with `section`, it is kept even if nothing refers to it.
tree define_private_words(unsigned size, const std::vector<tree> &initial = {},
                          const char *section = nullptr);
void set_initializer(tree array, const std::vector<tree> &values);

tree build_word_constant(std::uint64_t);
tree build_word_reference(tree array, unsigned index);

// The unit's symbol of this name, if any.
symtab_node *find_symbol(const std::string &name);

// Whether GCC has dropped the unit's definition as unused. Nothing new may refer to such a symbol.
bool was_discarded(const symtab_node *);

// A function that has to exist.
tree declare_external_function(const std::string &name, tree type);

// A declaration of the same symbol that GCC does not know as a built-in.
tree declare_non_builtin(tree built_in);

// A function or variable, by `type`, that need not exist.
tree declare_weak_reference(const std::string &name, tree type, symbol_visibility);
// A hidden weak reference that nothing defines, and so has the address of all such. That is not
// always null: gold makes it the start of the module.
tree declare_missing_symbol();

// Gives a definition a second name, which other units of the same link can refer to weakly.
void export_alias(cgraph_node *, const std::string &name);
// The same for a new constant array of pointers.
void export_pointers(const std::string &name, const std::vector<tree> &values);
// A new constant array of pointers, private to the unit.
tree define_private_pointers(const std::vector<tree> &values);
tree build_pointer_array_type(unsigned size);

// A name for the function that GCC cannot see through, so that calls to it are never inlined.
tree define_opaque_alias(cgraph_node *, tree type);

// A local copy of a function for which is_cloneable holds, with `suffix` in its name.
cgraph_node *clone_function(cgraph_node *, const char *suffix);
// Makes a local function one that the linker keeps once for all units, under this name.
void make_comdat(cgraph_node *, const std::string &name);
void rename_function(cgraph_node *, const std::string &name);

void add_attribute(tree decl, const char *name);
bool has_attribute(tree decl, const char *name);

}  // namespace callheat
