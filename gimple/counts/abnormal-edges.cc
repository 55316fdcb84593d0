// gcov cannot put a counter on an abnormal edge. It counts each target of a computed goto as if the
// function were entered there, so the goto's edges get no executions and the entry gets too many.
// GCC later concludes that the targets are unreachable, and optimizes them for size.
#include "gimple/counts/cold-blocks.h"
#include "gimple/driver/context.h"
#include "gimple/emit/declare.h"
#include "gimple/inspect/walk.h"

namespace callheat {
namespace {

// The executions of the block that do not come through `excluded`.
std::uint64_t compute_unexplained_count(edge excluded) {
  std::uint64_t count = get_count(excluded->dest);
  for (const edge entry : excluded->dest->preds)
    if (entry != excluded)
      count -= std::min(count, get_count(entry->count()));
  return count;
}

std::vector<std::uint64_t> compute_edge_counts(basic_block block) {
  std::vector<std::uint64_t> counts;
  for (const edge exit : block->succs)
    counts.push_back(compute_unexplained_count(exit));
  return counts;
}

// False for a damaged profile, in which the targets did not run about as often as the goto.
bool has_consistent_counts(basic_block block) {
  const std::uint64_t total = std::ranges::fold_left(compute_edge_counts(block), 0, add_saturating);
  const std::uint64_t goto_count = get_count(block);
  return std::max(total, goto_count) / 2 <= std::min(total, goto_count);
}

void repair_entry_count() {
  const edge entry = single_succ_edge(ENTRY_BLOCK_PTR_FOR_FN(cfun));
  const auto count =
      static_cast<gcov_type>(std::max<std::uint64_t>(compute_unexplained_count(entry), 1));
  entry->probability = profile_probability::always();
  entry->src->count = cgraph_node::get(current_function_decl)->count =
      profile_count::from_gcov_type(count);
  EXIT_BLOCK_PTR_FOR_FN(cfun)->count = profile_count::zero();
  for (const edge exit : EXIT_BLOCK_PTR_FOR_FN(cfun)->preds)
    exit->dest->count += exit->count();
  update_max_bb_count();
}

}  // namespace

proposals propose_repair_counts(const counts_loaded &) {
  std::vector<basic_block> gotos;
  basic_block block;
  FOR_EACH_BB_FN (block, cfun)
    if (gimple *last = get_last_statement(block); last && computed_goto_p(last))
      gotos.push_back(block);
  if (!gotos.empty())
    co_yield make_adjustment(current_function_decl, [&] {
      const profile_count entry_count = ENTRY_BLOCK_PTR_FOR_FN(cfun)->count;
      if (!is_instrumented_count(entry_count) || !get_count(entry_count) ||
          !std::ranges::all_of(gotos, has_consistent_counts))
        return;
      for (const basic_block dispatch : gotos)
        set_edge_counts(dispatch, compute_edge_counts(dispatch));
      repair_entry_count();
    });
}

}  // namespace callheat
