// Facts about a symbol that later passes need when its body is not at hand. Each is an attribute
// with a name that no source can spell, so clones inherit it and LTO streams it.
#pragma once

#include "compat/gcc-headers.h"

namespace callheat {

// clang-format off
#define CALLHEAT_TRAITS(row)                                                                       \
  row(inspected)            /* The next three traits have been determined. */                      \
  row(not_copyable)         /* See can_copy_body. */                                               \
  row(needs_own_frame)      /* It has alloca, a variable-length array or a musttail call. */       \
  row(reads_return_address) /* Itself, or in a function that it calls. */                          \
  row(changed)              /* A transform changed it, or a body that is inlined into it. */       \
  row(promoted)             /* It has guarded direct calls. */                                     \
  row(guard_size)           /* The value is what guards have added to it. */                       \
  row(guard_symbols)        /* The values name the symbols that only its guards use. */            \
  row(bound)                /* Calls reach it that stock GCC makes through the PLT. */             \
  row(dispatcher)           /* ipa/plt/local-versions.cc describes the last four. */               \
  row(local_version)                                                                               \
  row(stock_version)                                                                               \
  row(interposition_word)
// clang-format on

#define CALLHEAT_TRAIT_NAME(name) name,
enum class trait { CALLHEAT_TRAITS(CALLHEAT_TRAIT_NAME) };

void add_trait(tree decl, trait);
bool has_trait(tree decl, trait);
void set_trait_value(tree decl, trait, std::uint64_t);
// 0 if the symbol does not have the trait.
std::uint64_t get_trait_value(tree decl, trait);

void set_trait_list(tree decl, trait, tree list);
// A TREE_LIST; null if the symbol does not have the trait.
tree get_trait_list(tree decl, trait);

// Sets `reads_return_address` on the unit's functions.
void mark_return_address_readers();
// Sets `inspected`, `not_copyable` and `needs_own_frame` on the unit's functions, and keeps GCC
// from cloning those with a computed goto.
void mark_inlining_hazards();

}  // namespace callheat
