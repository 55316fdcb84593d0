// Gives an interpreter's hot handlers each their own copy of the switch that follows them, as
// computed gotos do. That saves a jump, and gives the branch predictor a site for each handler.
#include "core/plan/dispatch-plan.h"

#include "gimple/inspect/copy-legality.h"
#include "gimple/inspect/walk.h"
#include "gimple/switch/switch-sites.h"

namespace callheat {
namespace {

std::vector<edge> sort_by_count(vec<edge, va_gc> *edges) {
  std::vector<edge> sorted(begin(edges), end(edges));
  std::ranges::stable_sort(sorted, std::greater{},
                           [](edge way) { return get_count(way->count()); });
  return sorted;
}

bool can_be_in_path(basic_block block) {
  const auto is_complex = [](edge way) { return way->flags & EDGE_COMPLEX; };
  return block->index >= NUM_FIXED_BLOCKS && can_copy_block(block) &&
         std::none_of(begin(block->preds), end(block->preds), is_complex) &&
         std::none_of(begin(block->succs), end(block->succs), is_complex);
}

struct dispatch_path {
  std::vector<basic_block> blocks;  // From where the handlers join to the switch.
  std::uint32_t size;
};

std::optional<dispatch_path> find_dispatch_path(gswitch *table) {
  const basic_block last = gimple_bb(table);
  dispatch_path path{{last}, estimate_size(last) - estimate_num_insns(table, &eni_size_weights)};
  while (path.size <= max_dispatch_size && path.blocks.size() <= max_dispatch_size &&
         can_be_in_path(path.blocks.front())) {
    const edge hottest = sort_by_count(path.blocks.front()->preds).front();
    if (!is_dominant_edge(get_count(hottest->count()), get_count(path.blocks.front())))
      return path;
    if (std::ranges::contains(path.blocks, hottest->src) ||
        !flow_bb_inside_loop_p(last->loop_father, hottest->src))
      break;
    path.blocks.insert(path.blocks.begin(), hottest->src);
    path.size += estimate_size(hottest->src);
  }
  return std::nullopt;
}

// The edges from the handlers to the path, hottest first. The original has to stay reachable, so
// the coldest edge that does not depend on it is not listed.
std::vector<edge> list_handler_edges(const std::vector<basic_block> &path) {
  calculate_dominance_info(CDI_DOMINATORS);
  const auto is_independent = [&](edge way) {
    return !dominated_by_p(CDI_DOMINATORS, way->src, path.front());
  };
  const auto is_handler = [&](edge way) {
    return !std::ranges::contains(path, way->src) &&
           flow_bb_inside_loop_p(path.back()->loop_father, way->src);
  };
  std::vector<edge> entries = sort_by_count(path.front()->preds);
  if (std::ranges::none_of(entries,
                           [&](edge way) { return is_independent(way) && !is_handler(way); }))
    entries.erase(std::ranges::find_last_if(entries, is_independent).begin());
  std::erase_if(entries, std::not_fn(is_handler));
  return entries;
}

//   [handler] --> [join] --> ... --> [switch]    =>    [handler] --> [join'] --> ... --> [switch']
void copy_path(const std::vector<basic_block> &path, edge entry) {
  basic_block copy = nullptr;
  initialize_original_copy_tables();
  for (const basic_block block : path) {
    const edge into = copy ? find_edge(copy, block) : entry;
    copy = duplicate_block(block, into, into->src);
    flush_pending_stmts(into);
    add_phi_args_after_copy(&copy, 1, nullptr);
  }
  free_original_copy_tables();
}

void duplicate_dispatch(const std::vector<basic_block> &path, std::span<const edge> entries) {
  free_dominance_info(CDI_DOMINATORS);
  free_dominance_info(CDI_POST_DOMINATORS);
  // With copies of its header or latch, the loop is no longer a natural one.
  for (const basic_block block : path)
    if (class loop *enclosing = block->loop_father;
        enclosing->header == block || enclosing->latch == block)
      mark_loop_for_removal(enclosing);
  for (const edge entry : entries)
    copy_path(path, entry);
  update_ssa(TODO_update_ssa);
  calculate_dominance_info(CDI_DOMINATORS);
  fix_loop_structure(nullptr);
}

}  // namespace

proposals propose_duplicate_dispatch(const before_switch_lowering &context) {
  unsigned dispatch_count = 0;
  for (gswitch *table : collect_switches(context.opts)) {
    const basic_block block = gimple_bb(table);
    if (dispatch_count == max_dispatches_per_function || !loop_outer(block->loop_father) ||
        !check_switch_frequency(table, context))
      continue;
    const std::optional<dispatch_path> path = find_dispatch_path(table);
    if (!path)
      continue;
    const std::vector<edge> entries = list_handler_edges(path->blocks);
    dispatch_info dispatch{get_count(block), path->size, EDGE_COUNT(block->succs)};
    for (const edge entry : entries)
      dispatch.handler_counts.push_back(get_count(entry->count()));
    const dispatch_plan plan = plan_dispatch_copies(dispatch, context.size_budget);
    if (plan.copy_count < 2)
      continue;
    dispatch_count++;
    const std::uint64_t count = std::ranges::fold_left(
        dispatch.handler_counts | std::views::take(plan.copy_count), 0, add_saturating);
    co_yield make_change(
        proposal_site::create_at(table, dispatch.count),
        {action::duplicate, "a switch's dispatch", std::format("into {} handlers", plan.copy_count),
         std::min(count, dispatch.count), plan.copy_size * plan.copy_count},
        [&] { duplicate_dispatch(path->blocks, std::span(entries).first(plan.copy_count)); });
  }
}

}  // namespace callheat
