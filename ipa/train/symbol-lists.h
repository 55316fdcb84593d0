// Names for the addresses that probes see: the address points of vtables, and functions that the
// unit only declares, such as callbacks from the C library. A function hands the runtime a
// symbol_list when it first runs, with the addresses that it can reach through the unit's
// variables.
#pragma once

#include "core/profile/unit-index.h"

#include "compat/gcc-headers.h"

namespace callheat {

class symbol_lists {
public:
  // Defines the lists of the unit's variables. Each named symbol is appended to `symbols`.
  explicit symbol_lists(std::vector<symbol> &symbols);

  // The list of the current function, which is `node`; null if it would be empty.
  tree define_function_list(cgraph_node *node);

private:
  using item_map = std::map<id, tree>;  // By symbol_item::symbol.

  id declare_symbol(const symbol &);
  void add_declared_functions(symtab_node *, item_map &);
  void add_address_points(tree value, item_map &);
  std::vector<tree> build_words(symtab_node *, const item_map &) const;

  std::vector<symbol> &symbols_;
  std::set<id> declared_;
  std::unordered_map<symtab_node *, tree> variable_lists_;
};

}  // namespace callheat
