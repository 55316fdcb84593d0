#include "gimple/counts/cold-blocks.h"

#include "gimple/emit/declare.h"
#include "gimple/inspect/walk.h"

namespace callheat {
namespace {

bool is_exceptional(edge way) { return way->flags & (EDGE_EH | EDGE_ABNORMAL_CALL | EDGE_FAKE); }

bool is_declared_cold(gimple *statement) {
  if (const auto *label = dyn_cast<glabel *>(statement))
    return has_attribute(gimple_label_label(label), "cold");
  return is_gimple_call(statement) && gimple_call_flags(statement) & ECF_COLD;
}

// Propagates backwards from the blocks that are declared cold or have no normal successor.
std::vector<bool> find_error_paths() {
  std::vector<bool> is_error_path(last_basic_block_for_fn(cfun));
  std::vector<unsigned> live_successor_counts(is_error_path.size());
  std::vector<basic_block> pending;
  const auto mark_block = [&](basic_block block) {
    if (block->index >= NUM_FIXED_BLOCKS && !get_count(block) && !is_error_path[block->index]) {
      is_error_path[block->index] = true;
      pending.push_back(block);
    }
  };
  basic_block block;
  FOR_EACH_BB_FN (block, cfun) {
    for (const edge exit : block->succs)
      live_successor_counts[block->index] += !is_exceptional(exit);
    if (!live_successor_counts[block->index] ||
        std::ranges::any_of(list_statements(block), is_declared_cold))
      mark_block(block);
  }
  while (!pending.empty()) {
    block = pending.back();
    pending.pop_back();
    for (const edge entry : block->preds)
      if (!is_exceptional(entry) && --live_successor_counts[entry->src->index] == 0)
        mark_block(entry->src);
  }
  return is_error_path;
}

}  // namespace

std::vector<bool> find_cold_blocks() {
  const std::vector<bool> is_error_path = find_error_paths();
  std::vector<bool> is_cold(is_error_path.size(), true);
  std::vector<basic_block> pending;
  const auto reach_block = [&](basic_block block) {
    if (is_cold[block->index] && !is_error_path[block->index]) {
      is_cold[block->index] = false;
      pending.push_back(block);
    }
  };
  basic_block block;
  FOR_ALL_BB_FN (block, cfun)
    if (block->index == ENTRY_BLOCK || get_count(block))
      reach_block(block);
  while (!pending.empty()) {
    block = pending.back();
    pending.pop_back();
    for (const edge exit : block->succs)
      if (!is_exceptional(exit))
        reach_block(exit->dest);
  }
  return is_cold;
}

bool is_instrumented_count(const profile_count &count) {
  return profile_info && count.initialized_p() && count.ipa_p() && !flag_auto_profile &&
         count.quality() != AFDO && count.quality() != GUESSED_GLOBAL0_AFDO;
}

}  // namespace callheat
