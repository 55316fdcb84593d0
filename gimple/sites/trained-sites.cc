#include "gimple/sites/trained-sites.h"

#include "gimple/inspect/walk.h"

namespace callheat {
namespace {

// With LTO, GCC's threshold is the exact count of some hot block, which later passes round down.
bool is_hot_block(basic_block block) {
  return maybe_hot_count_p(cfun, block->count.apply_scale(9, 8));
}

}  // namespace

bool is_hot(gimple *statement, const options &opts) {
  const basic_block block = gimple_bb(statement);
  return get_count(block) >= opts.min_count && was_executed(block) &&
         (opts.aggressive || is_hot_block(block));
}

bool is_hot_call(const cgraph_edge *call, const options &opts) {
  return get_count(call->count) >= opts.min_count &&
         (opts.aggressive || maybe_hot_count_p(nullptr, call->count.ipa()));
}

const function_profile *trained_sites::find_function(id key) const {
  const auto [slot, added] = functions_.try_emplace(key);
  if (added && profile_)
    slot->second = profile_->function(key);
  return slot->second ? &*slot->second : nullptr;
}

const site_profile *trained_sites::find_site(const site_annotation &annotation) const {
  const function_profile *owner = find_function(annotation.function);
  if (!owner)
    return nullptr;
  const auto found = owner->sites.find(annotation.ordinal);
  return found == owner->sites.end() || found->second.count == 0 ? nullptr : &found->second;
}

const site_profile *trained_sites::find_site(gimple *statement) const {
  const std::optional<site_annotation> annotation = find_annotation(statement);
  return annotation ? find_site(*annotation) : nullptr;
}

site_frequency trained_sites::get_frequency(gimple *statement, const site_profile *site,
                                            const options &opts) const {
  const std::uint64_t entries = get_count(ENTRY_BLOCK_PTR_FOR_FN(cfun));
  if (site)
    return {site->count, site->mispredictions, site->get_cutoff(opts.coverage_percent), entries};
  const bool counts_as_hot = opts.coverage_percent == 100 ||
                             (opts.coverage_percent > 0 && is_hot_block(gimple_bb(statement)));
  return {get_count(gimple_bb(statement)), std::nullopt, counts_as_hot ? 0 : UINT64_MAX, entries};
}

}  // namespace callheat
