// SPDX-License-Identifier: MIT
// A hinted call that the heap of small blocks cannot serve becomes the plain call, which also
// reports any failure: by errno, a status, the new handler or an exception.
#include "runtime/heap/hinted-call.h"

#include "runtime/heap/allocate.h"
#include "runtime/heap/size-classes.h"

#include <array>
#include <utility>

namespace callheat {

hint_route hint_routes[heap_function_count];

namespace {

using word = std::uintptr_t;
// All arguments are passed in integer registers, so this type serves for every function.
using generic_function = word(word, word, word, word);

// Pages are aligned, so a block is aligned to any power of two that divides its class size.
void *allocate_aligned_block(word bytes, word alignment, unsigned first_bin) {
  if (!std::has_single_bit(alignment) || alignment < sizeof(void *) || bytes > max_small_bytes)
    return nullptr;
  return allocate_small_block((bytes + alignment - 1) & -alignment, first_bin);
}

template <std::size_t Index>
word call_with_hint(word first, word second, word third, word callee, word /*index*/, word hint) {
  constexpr heap_function function = heap_functions[Index];
  word arguments[] = {first, second, third, 0};
  const auto call = [&](word target) {
    return reinterpret_cast<generic_function *>(target)(arguments[0], arguments[1], arguments[2],
                                                        arguments[3]);
  };
  if constexpr (function.operation != heap_operation::release) {
    word bytes = arguments[function.size_argument];
    if constexpr (function.factor_argument >= 0)
      if (__builtin_mul_overflow(bytes, arguments[function.factor_argument], &bytes))
        return call(callee);
    if (callee != hint_routes[Index].callee)
      return call(callee);
    if (function.is_operator() && hint_routes[Index].overload) {
      arguments[function.argument_count] = hint;
      return call(hint_routes[Index].overload);
    }

    const unsigned first_bin = get_first_bin(static_cast<temperature>(hint));
    void *block = nullptr;
    if constexpr (function.operation == heap_operation::resize)
      return reinterpret_cast<word>(
          resize_block(reinterpret_cast<void *>(first), bytes, first_bin));
    else if constexpr (function.operation == heap_operation::allocate_zeroed)
      return reinterpret_cast<word>(allocate_zeroed_block(bytes, first_bin));
    else if constexpr (function.alignment_argument >= 0)
      block = allocate_aligned_block(bytes, arguments[function.alignment_argument], first_bin);
    else if (!(block = try_allocate_block(bytes, first_bin))) [[unlikely]]
      block = allocate_small_block(bytes, first_bin);

    if (block && function.operation == heap_operation::allocate_indirectly) {
      *reinterpret_cast<void **>(first) = block;
      return 0;
    }
    if (block)
      return reinterpret_cast<word>(block);
  }
  return call(callee);
}

constexpr auto handlers = []<std::size_t... Index>(std::index_sequence<Index...>) {
  return std::array{call_with_hint<Index>...};
}(std::make_index_sequence<heap_function_count>());

}  // namespace

[[gnu::visibility("default")]] word
dispatch_hinted_call(word first, word second, word third, word callee, word index,
                     word hint) asm(CALLHEAT_HINTED_CALL_SYMBOL);

word dispatch_hinted_call(word first, word second, word third, word callee, word index, word hint) {
  // A library from a later release may know more functions.
  if (index >= handlers.size())
    return reinterpret_cast<generic_function *>(callee)(first, second, third, 0);
  return handlers[index](first, second, third, callee, index, hint);
}

}  // namespace callheat
