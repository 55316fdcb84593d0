#include "gimple/gcov/gcov-tail-calls.h"

#include "gimple/emit/emitter.h"
#include "gimple/inspect/walk.h"

namespace callheat {
namespace {

// GCC assumes that a volatile asm may not return.
constexpr char marker_text[] = "# callheat musttail";

bool is_marker(gimple *statement) {
  const auto *assembly = dyn_cast<gasm *>(statement);
  return assembly && std::string_view(gimple_asm_string(assembly)) == marker_text;
}

// Adds the count of `block`, which has the call, to the blocks between it and the exit.
void restore_outflow(basic_block block) {
  if (!block->count.ipa().initialized_p())
    return;
  basic_block next = block;
  for (int steps = n_basic_blocks_for_fn(cfun); steps > 0 && single_succ_p(next); steps--) {
    single_succ_edge(next)->probability = profile_probability::always();
    next = single_succ(next);
    next->count += block->count;
  }
}

}  // namespace

void mark_forced_tail_calls() {
  if (!cfun->has_musttail)
    return;
  for (gimple *statement : list_statements(cfun))
    if (const auto *call = dyn_cast<gcall *>(statement); call && gimple_call_must_tail_p(call)) {
      gasm *marker = gimple_build_asm_vec(marker_text, nullptr, nullptr, nullptr, nullptr);
      gimple_asm_set_volatile(marker, true);
      emitter::create_before(statement).add_statement(marker);
    }
}

void unmark_forced_tail_calls() {
  if (!cfun->has_musttail)
    return;
  for (gimple *statement : list_statements(cfun))
    if (is_marker(statement)) {
      restore_outflow(gimple_bb(statement));
      gimple_stmt_iterator at = gsi_for_stmt(statement);
      gsi_remove(&at, true);
    }
  update_max_bb_count();
  cgraph_edge::rebuild_edges();
}

}  // namespace callheat
