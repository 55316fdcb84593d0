// What a call and its target have to agree on, in a form that can cross units.
#pragma once

#include "core/plan/refusal.h"
#include "core/support/record.h"

#include <expected>
#include <string>
#include <vector>

namespace callheat {

struct value_type {
  enum class category : std::uint8_t { none, integer, pointer, real, aggregate, other };
  category kind = category::none;
  std::uint32_t bits = 0;
  bool is_unsigned = false;
  // The machine mode and, for an aggregate, its members. Equal layouts are passed alike.
  std::uint64_t layout = 0;
  // An aggregate that only wraps one scalar is passed as that scalar.
  category passed_as = category::none;
  bool in_memory = false;  // A result that the caller has to make room for.
  CALLHEAT_FIELDS(kind, bits, is_unsigned, layout, passed_as, in_memory)
};

// Of a function, or of one call with its actual arguments.
struct signature {
  value_type result;
  std::vector<value_type> parameters;
  bool variadic = false;
  std::string convention;  // Attributes that change how the function is called.
  bool returns_twice = false;
  bool never_returns = false;
  bool always_inline = false;
  CALLHEAT_FIELDS(result, parameters, variadic, convention, returns_twice, never_returns,
                  always_inline)
};

enum class signature_compatibility {
  exact,
  converted,      // The ABI agrees, and conversions keep every bit: the call may be inlined.
  reinterpreted,  // Only the registers agree: the call may be direct, but is never inlined.
};

std::expected<signature_compatibility, refusal> match_call(const signature &call, bool result_used,
                                                           const signature &target);

// Equal for signatures that match exactly.
std::uint64_t hash_signature(const signature &);

}  // namespace callheat
