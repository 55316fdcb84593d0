// GCC optimizes for size whatever training did not reach, and what its own passes have lost the
// counts of. This gives such code small counts instead, unless there is evidence that it is cold.
// plugin/function-policy.cc has GCC optimize for speed at such counts.
#include "gimple/counts/cold-blocks.h"
#include "gimple/driver/context.h"
#include "gimple/emit/declare.h"
#include "gimple/inspect/walk.h"

namespace callheat {
namespace {

// GCC never takes a count of 1 for hot.
constexpr std::uint64_t min_unseen_count = 2;
constexpr std::uint64_t unseen_edge_count = 4;
constexpr std::uint64_t unseen_loop_iterations = 8;

bool is_never_taken(edge way) { return !(way->probability > profile_probability::never()); }

// Gives the block's untaken edges to code that is not cold this probability in all.
void add_unseen_probability(basic_block block, profile_probability probability,
                            const std::vector<bool> &is_cold) {
  const auto is_unseen = [&](edge exit) {
    return is_never_taken(exit) && !is_cold[exit->dest->index] &&
           !(exit->flags & (EDGE_EH | EDGE_ABNORMAL_CALL));
  };
  const auto unseen_count = std::count_if(begin(block->succs), end(block->succs), is_unseen);
  if (unseen_count == 0)
    return;
  for (const edge exit : block->succs)
    if (is_unseen(exit))
      exit->probability = (probability / unseen_count).guessed();
    else if (!is_never_taken(exit))
      exit->probability *= probability.invert().adjusted();
}

// In a function that ran, unseen code gets a few executions, and more in its loops.
void raise_unseen_counts() {
  const std::vector<bool> is_cold = find_cold_blocks();
  for (const basic_block block : list_blocks_in_order()) {
    if (is_cold[block->index]) {
      block->count = profile_count::zero();
      continue;
    }
    if (get_count(block) < min_unseen_count) {
      std::uint64_t count = 0;
      for (const edge entry : block->preds)
        count = add_saturating(count, get_count(entry->count()));
      count = std::max(count, min_unseen_count);
      if (block->loop_father && block->loop_father->header == block && count < max_unseen_count)
        count = std::min(count * unseen_loop_iterations, max_unseen_count);
      block->count = profile_count::from_gcov_type(static_cast<gcov_type>(count)).guessed();
    }
    add_unseen_probability(
        block,
        compute_probability(unseen_edge_count, std::max(get_count(block), 4 * unseen_edge_count)),
        is_cold);
  }
  update_max_bb_count();
}

// A function that never ran is compiled as if there were no profile.
void estimate_counts() {
  const std::vector<bool> is_cold = find_cold_blocks();
  basic_block block;
  FOR_ALL_BB_FN (block, cfun) {
    const bool is_fixed = block->index < NUM_FIXED_BLOCKS;
    block->count = is_cold[block->index] && !is_fixed
                       ? profile_count::zero()
                       : profile_count::from_gcov_type(max_unseen_count).guessed_local();
    if (!is_fixed)
      add_unseen_probability(block, profile_probability::unlikely(), is_cold);
  }
  // This makes GCC propagate the probabilities.
  EXIT_BLOCK_PTR_FOR_FN(cfun)->count = profile_count::uninitialized();
  profile_status_for_fn(cfun) = PROFILE_GUESSED;
  cgraph_node *node = cgraph_node::get(current_function_decl);
  node->frequency = NODE_FREQUENCY_NORMAL;
  node->count = ENTRY_BLOCK_PTR_FOR_FN(cfun)->count;
  rebuild_frequencies();
  free_dominance_info(CDI_DOMINATORS);
  node->count = ENTRY_BLOCK_PTR_FOR_FN(cfun)->count;
}

bool has_instrumented_counts(const transform_context &context) {
  return context.opts.optimize_unseen && flag_guess_branch_prob &&
         is_instrumented_count(ENTRY_BLOCK_PTR_FOR_FN(cfun)->count);
}

}  // namespace

// Leaves a precise zero only on cold blocks, so that the inliner can recognize their calls.
proposals propose_unseen_marks(const counts_loaded &context) {
  if (has_instrumented_counts(context) && get_count(ENTRY_BLOCK_PTR_FOR_FN(cfun)))
    co_yield make_adjustment(current_function_decl, [] {
      const std::vector<bool> is_cold = find_cold_blocks();
      basic_block block;
      FOR_EACH_BB_FN (block, cfun)
        if (!get_count(block) && !is_cold[block->index])
          block->count = profile_count::adjusted_zero();
      cgraph_edge::rebuild_edges();
    });
}

proposals propose_unseen_counts(const count_refresh &context) {
  if (!has_instrumented_counts(context))
    co_return;
  if (get_count(cfun->cfg->count_max))
    co_yield make_adjustment(current_function_decl, raise_unseen_counts);
  // Estimating rebuilds the loop tree, which the loop optimizer may be using.
  else if (!has_attribute(current_function_decl, "cold") &&
           !loops_state_satisfies_p(LOOP_CLOSED_SSA))
    co_yield make_adjustment(current_function_decl, estimate_counts);
}

}  // namespace callheat
