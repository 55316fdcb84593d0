// Ids are hashes of names, never of paths or lines, so that a profile outlives moves and edits.
#pragma once

#include "callheat/hooks.h"
#include "callheat/profile-format.h"

#include <string>
#include <string_view>

namespace callheat {

inline std::uint64_t hash_text(std::string_view text, std::uint64_t seed = 0) {
  return XXH64(text.data(), text.size(), seed);
}

inline std::uint64_t hash_number(std::uint64_t number, std::uint64_t seed) {
  return XXH64(&number, sizeof number, seed);
}

// A symbol's name. A local name is qualified by `unit`, the last component of its source's path.
inline id compute_name_id(std::string_view name, std::string_view unit = {}) {
  return hash_text(name, hash_text(unit)) & id_mask;
}

// One body under a name. Copies of an inline function share it if they were compiled alike.
inline id compute_function_id(id name, std::uint64_t body_hash) {
  return hash_number(body_hash, name) & id_mask;
}

// The offset in a vtable that objects point to.
inline id compute_address_point_id(id vtable_name, std::uint32_t offset) {
  return hash_number(offset, ~vtable_name) & id_mask;
}

inline id compute_site_id(id function, std::uint32_t ordinal) {
  return hash_number(ordinal, function) & frame_site_mask;
}

// Sixteen hexadecimal digits.
std::string format_hex(std::uint64_t);

}  // namespace callheat
