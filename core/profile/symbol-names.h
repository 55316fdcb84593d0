// The names under which units of the optimized build reach each other's functions. Each name
// spells out what its user assumes, and a unit defines it only if that is true of the code that it
// has now. So with a stale or foreign profile the weak reference stays undefined, and its guard
// fails.
#pragma once

#include "core/profile/signature.h"
#include "core/support/demangle.h"
#include "core/support/ids.h"

#include <algorithm>

namespace callheat {

inline bool is_mangled(const std::string &name) { return name.starts_with("_Z"); }

// A variable's name has no parameters at its end, and a vtable's or a guard's has its own prefix.
inline bool is_mangled_function(const std::string &name) {
  const std::string plain = demangle(name);
  const std::size_t last = plain.find_last_not_of("abcdefghijklmnopqrstuvwxyz_ &");
  const bool is_special =
      name.size() > 3 &&
      std::string_view("TV TT TI TS TC TA GV GR").find(name.substr(2, 2)) != std::string::npos;
  return is_mangled(name) && !is_special && last != std::string::npos && plain[last] == ')';
}

// Whether the assembler takes the name with a suffix. One from a sampled profile is anyone's text,
// and one from `asm` or `symver` may hold a version.
inline bool is_symbol_name(const std::string &name) {
  return !name.empty() && (name[0] < '0' || name[0] > '9') &&
         std::all_of(name.begin(), name.end(), [](char letter) {
           return std::string_view("0123456789_").find(letter) != std::string::npos ||
                  ((letter | 32) >= 'a' && (letter | 32) <= 'z') || letter == '.' ||
                  letter == '$' || (letter & 0x80);
         });
}

// In decimal, which is what demanglers take for the suffix of a clone.
inline std::string make_derived_name(const std::string &name, std::uint64_t hash) {
  return name + ".callheat." + std::to_string(hash >> 20);
}

// "The trained function `key`, with this signature". Sampled profiles have no keys, and use 0.
inline std::string make_target_alias_name(const std::string &name, id key, const signature &type) {
  return make_derived_name(name, hash_number(key, hash_signature(type)));
}

inline std::string make_address_point_name(const std::string &name, id address_point) {
  return make_derived_name(name, address_point);
}

// "A copy of the public function that this unit calls `name`". Unless it is COMDAT, the unit also
// defines its make_origin_name, by which a caller can tell whether `name` means the same there.
inline std::string make_public_clone_name(const std::string &name, id version) {
  return make_derived_name(name, version);
}

// "A copy, with this signature, of the function at the address of its make_origin_name". A unit
// defines both names or neither.
inline std::string make_target_clone_name(const std::string &name, id version,
                                          const signature &type) {
  return make_derived_name(name, hash_number(version, hash_signature(type)));
}
inline std::string make_origin_name(const std::string &clone) { return clone + ".origin"; }

// A constant that holds the address of the COMDAT function that the clone is a copy of.
inline std::string make_origin_pointer_name(const std::string &clone) {
  return clone + ".origin_pointer";
}

// Stands for the version that is a plain copy of a COMDAT function's hottest body.
constexpr id hottest_copy_version = 1;

}  // namespace callheat
