#include "gimple/emit/local-alias.h"

namespace callheat {

cgraph_node *get_local_alias(symtab_node *function) {
  auto *alias = safe_as_a<cgraph_node *>(function->noninterposable_alias());
  // -flto-partition=1to1 puts an alias without a file, and its target, in another partition than
  // the target's static variables, which may hold the addresses of its labels.
  if (alias && !alias->lto_file_data)
    alias->lto_file_data = function->lto_file_data;
  return alias;
}

}  // namespace callheat
