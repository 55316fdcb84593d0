// What the suffixes of a symbol say about the source function behind it.
#pragma once

#include <string>
#include <string_view>

namespace callheat {

// The name without the suffixes that compilers give to clones, parts and local symbols.
std::string_view strip_suffixes(std::string_view);

// Whether `name` is a ".part" or ".cold" partition, which only its own function enters.
bool is_function_part(std::string_view name);

// The suffix that distinguishes local functions of the same name, such as ".lto_priv.1".
// Empty if there is none.
std::string_view get_identity_suffix(std::string_view name);

// DWARF names an inlined constructor or destructor by its unified variant, C4 or D4. This returns
// the name of the variant that GCC compiles, C2 or D2, and any other `name` unchanged.
std::string replace_unified_variant(std::string_view name);

// Whether `name` has the syntax of a C++ source name and not that of an assembler name.
bool is_demangled(std::string_view name);

}  // namespace callheat
