// Passes each allocation's temperature to the allocator. Until this late pass the calls stay plain,
// so that GCC still elides new and delete and knows each block's size. The references are weak, so
// the object links and runs without an allocator that takes hints.
#include "core/plan/context-graph.h"

#include "gimple/driver/context.h"
#include "gimple/emit/declare.h"
#include "gimple/emit/fast-path.h"
#include "gimple/heap/heap-calls.h"
#include "gimple/inspect/walk.h"

namespace callheat {
namespace {

// Ends `path` with a call to the function `name`, if it exists. It gets the arguments of `call`,
// padded with zeros to `padded_count`, and then `extra_arguments`.
void yield_weak_call(fast_path &path, gcall *call, const std::string &name,
                     std::size_t padded_count, const std::vector<tree> &extra_arguments) {
  std::vector<tree> arguments = list_arguments(call);
  arguments.resize(padded_count, build_word_constant(0));
  arguments.append_range(extra_arguments);
  std::vector<tree> parameters(arguments.size(), uint64_type_node);
  const tree type = build_function_type_array(uint64_type_node, static_cast<int>(parameters.size()),
                                              parameters.data());
  const tree callee = declare_weak_reference(name, type, VISIBILITY_DEFAULT);
  path.require_nonnull(path.emit_address(callee));
  for (tree &argument : arguments)
    argument = path.convert_to_word(argument);
  path.yield_call(callee, type, arguments);
}

//   p = malloc (n)   =>   p = callheat_hinted_call ? callheat_hinted_call (n, 0, 0, malloc, 0,
//   hint)
//                                                  : malloc (n)
// The runtime calls the given address itself if it is that of a replacement or a wrapper.
void emit_hinted_call(gcall *call, const heap_function &function, temperature hint) {
  constexpr std::size_t forwarded_argument_count = 3;
  fast_path path(call);
  yield_weak_call(path, call, CALLHEAT_HINTED_CALL_SYMBOL, forwarded_argument_count,
                  {path.emit_address(gimple_call_fndecl(call)),
                   build_word_constant(&function - heap_functions),
                   build_word_constant(std::to_underlying(hint))});
}

// Calls the `__hot_cold_t` overload of an operator new.
void emit_overload_call(gcall *call, const heap_function &function, temperature hint) {
  fast_path path(call);
  yield_weak_call(path, call, std::string(function.name) + CALLHEAT_HOT_COLD_SUFFIX,
                  function.argument_count, {build_word_constant(std::to_underlying(hint))});
}

}  // namespace

proposals propose_hints(const before_tail_calls &context) {
  if (!context.opts.heap)
    co_return;
  const bool is_external = context.opts.heap_allocator == "external";
  const auto emit_call = is_external ? emit_overload_call : emit_hinted_call;
  for (const auto &[statement, annotation] : list_annotated_sites()) {
    auto *call = dyn_cast<gcall *>(statement);
    const heap_function *function =
        call && annotation.hint != temperature::neither ? find_heap_function(call) : nullptr;
    if (!function || (is_external && !function->is_operator()))
      continue;
    co_yield make_change(proposal_site::create_at(call),
                         {action::hint, "call to " + get_display_name(gimple_call_fndecl(call)),
                          std::format("as {}", get_temperature_name(annotation.hint)),
                          annotation.hinted_bytes},
                         [&] { emit_call(call, *function, annotation.hint); });
  }
}

}  // namespace callheat
