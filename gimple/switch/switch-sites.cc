#include "gimple/switch/switch-sites.h"

#include "gimple/inspect/walk.h"
#include "gimple/sites/sites.h"

namespace callheat {

std::vector<gswitch *> collect_switches(const options &opts) {
  std::vector<gswitch *> tables;
  basic_block block;
  FOR_EACH_BB_FN (block, cfun)
    if (auto *table = safe_dyn_cast<gswitch *>(gsi_stmt(gsi_last_bb(block)));
        table && opts.promotes_tables() && was_executed(block) && classify_site(table) &&
        TREE_CODE(gimple_switch_index(table)) == SSA_NAME)
      tables.push_back(table);
  std::ranges::stable_sort(tables, std::greater{},
                           [](gswitch *table) { return get_count(gimple_bb(table)); });
  return tables;
}

std::expected<void, refusal> check_switch_frequency(gswitch *table,
                                                    const transform_context &context) {
  if (get_count(gimple_bb(table)) < context.opts.min_count)
    return std::unexpected(refusal::cold_site);
  return check_site_frequency(
      context.sites.get_frequency(table, context.sites.find_site(table), context.opts),
      context.opts);
}

proposal_site create_switch_site(gswitch *table) {
  const std::optional<site_annotation> annotation = find_annotation(table);
  return proposal_site::create_at(table, get_count(gimple_bb(table)),
                                  annotation ? annotation->get_site_id() : 0);
}

}  // namespace callheat
