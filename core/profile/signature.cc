#include "core/profile/signature.h"

#include "core/support/ids.h"

#include <algorithm>
#include <optional>

namespace callheat {
namespace {

using category = value_type::category;

bool is_in_integer_register(const value_type &type) {
  return (type.passed_as == category::integer || type.passed_as == category::pointer) &&
         type.bits <= 64;
}

std::optional<signature_compatibility> match_value(const value_type &given,
                                                   const value_type &expected) {
  if (given.fields() == expected.fields())
    return signature_compatibility::exact;
  if (given.in_memory || expected.in_memory)
    return std::nullopt;
  if (given.kind == category::integer && expected.kind == category::integer &&
      given.bits == expected.bits && given.bits >= 32)
    return signature_compatibility::converted;
  const bool same_real = given.passed_as == category::real &&
                         expected.passed_as == category::real && given.bits == expected.bits &&
                         given.bits <= 64;
  if (same_real || (is_in_integer_register(given) && is_in_integer_register(expected)))
    return signature_compatibility::reinterpreted;
  return std::nullopt;
}

// A result in the x87 stack has to be popped, and one in memory shifts the arguments.
bool can_be_ignored(const value_type &result) {
  return !result.in_memory && result.bits <= 64 && result.kind != category::other;
}

}  // namespace

std::expected<signature_compatibility, refusal> match_call(const signature &call, bool result_used,
                                                           const signature &target) {
  if (call.returns_twice || target.returns_twice)
    return std::unexpected(refusal::returns_twice);
  if (call.never_returns || target.never_returns)
    return std::unexpected(refusal::never_returns);
  if (target.always_inline)
    return std::unexpected(refusal::always_inline);
  if (call.convention != target.convention || call.variadic != target.variadic)
    return std::unexpected(refusal::calling_convention);

  std::optional<signature_compatibility> worst = match_value(target.result, call.result);
  if (worst != signature_compatibility::exact && !result_used && can_be_ignored(call.result) &&
      can_be_ignored(target.result))
    worst = signature_compatibility::converted;
  if (!worst)
    return std::unexpected(refusal::return_type);

  if (call.parameters.size() < target.parameters.size())
    return std::unexpected(refusal::argument_count);
  if (call.parameters.size() > target.parameters.size() && !target.variadic)
    worst = std::max(*worst, signature_compatibility::converted);
  for (std::size_t index = 0; index < target.parameters.size(); index++) {
    const auto argument = match_value(call.parameters[index], target.parameters[index]);
    if (!argument)
      return std::unexpected(refusal::argument_type);
    worst = std::max(*worst, *argument);
  }
  return *worst;
}

std::uint64_t hash_signature(const signature &subject) {
  std::uint64_t hash = hash_text(subject.convention);
  const auto add = [&](auto... field) {
    ((hash = hash_number(static_cast<std::uint64_t>(field), hash)), ...);
  };
  add(subject.variadic, subject.returns_twice, subject.never_returns, subject.always_inline);
  std::apply(add, subject.result.fields());
  for (const value_type &parameter : subject.parameters)
    std::apply(add, parameter.fields());
  return hash;
}

}  // namespace callheat
