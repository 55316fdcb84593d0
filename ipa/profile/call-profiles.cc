#include "core/profile/coverage.h"
#include "core/profile/symbol-names.h"
#include "core/support/shares.h"

#include "compat/versions.h"

#include "ipa/profile/call-profiles.h"

#include "gimple/emit/declare.h"
#include "gimple/inspect/signatures.h"
#include "gimple/inspect/walk.h"
#include "gimple/sites/sites.h"

namespace callheat {
namespace {

void rescale_targets(call_profile &call, std::uint64_t total) {
  const auto scale = [&](std::uint64_t &part) { part = rescale_count(part, total, call.count); };
  for (target_count &target : call.targets) {
    scale(target.count);
    scale(target.mispredictions);
    for (vtable_count &vtable : target.vtables)
      scale(vtable.count);
  }
}

histogram_value find_gcov_histogram(gcall *call) {
  return gimple_histogram_value_of_type(cfun, call, HIST_TYPE_INDIR_CALL);
}

std::vector<sample_frame> build_inline_stack(gimple *call, const sample_index &samples) {
  std::vector<sample_frame> stack;
  location_t location = gimple_location(call);
  const auto add_frame = [&](tree function) {
    const std::string name = get_assembler_name(function);
    stack.insert(stack.begin(),
                 {samples.has_function(name) ? name : lang_hooks.dwarf_name(function, 0),
                  static_cast<std::uint32_t>(LOCATION_LINE(location) - DECL_SOURCE_LINE(function)),
                  static_cast<std::uint32_t>(get_discriminator_from_loc(location)),
                  DECL_SOURCE_FILE(function) ? DECL_SOURCE_FILE(function) : ""});
  };
  for (tree scope = gimple_block(call); scope && TREE_CODE(scope) == BLOCK;
       scope = BLOCK_SUPERCONTEXT(scope))
    if (const tree origin = block_ultimate_origin(scope);
        inlined_function_outer_scope_p(scope) && origin && TREE_CODE(origin) == FUNCTION_DECL) {
      add_frame(origin);
      location = BLOCK_SOURCE_LOCATION(scope);
    }
  add_frame(current_function_decl);
  return stack;
}

// The calls of a sampled line include its direct ones.
bool is_called_on_line(std::string_view name, const gcall *indirect) {
  const auto *callee = safe_dyn_cast<cgraph_node *>(find_symbol(std::string(name)));
  constexpr unsigned max_caller_count = 256;  // Keeps the search linear.
  unsigned caller_count = 0;
  for (const cgraph_edge *call = callee && !callee->address_taken ? callee->callers : nullptr;
       call && caller_count++ < max_caller_count; call = call->next_caller)
    if (call->caller->decl == current_function_decl && call->call_stmt &&
        gimple_lineno(call->call_stmt) == gimple_lineno(indirect))
      return true;
  return false;
}

}  // namespace

call_profiles::call_profiles(const trained_sites &sites, const sample_index *samples,
                             const options &opts)
    : sites_(sites), opts_(opts), samples_(samples) {
  if (samples)
    sample_cutoff_ =
        coverage_curve::build_from_counts(samples->site_counts()).cutoff(opts.coverage_percent);
  if (samples || sites.get_prepared_profile())
    return;
  cgraph_node *node;
  FOR_EACH_FUNCTION (node)
    if (node->profile_id)
      by_gcov_id_[node->profile_id] = node;
  // The id of a public function is a hash of its name, so a declaration is enough to know it.
  FOR_EACH_FUNCTION (node)
    if (!node->definition && TREE_PUBLIC(node->decl) && !fndecl_built_in_p(node->decl))
      if (const auto [slot, added] =
              by_gcov_id_.try_emplace(coverage_compute_profile_id(node), node);
          !added)
        slot->second = nullptr;
}

std::optional<call_profile> call_profiles::get_call_profile(gcall *call,
                                                            const function_version *version) const {
  if (sites_.get_prepared_profile())
    return read_training(call, version);
  return samples_ ? read_samples(call) : read_histogram(call);
}

std::optional<call_profile> call_profiles::read_training(gcall *call,
                                                         const function_version *version) const {
  const std::optional<site_annotation> annotation = find_annotation(call);
  const site_profile *site = annotation ? sites_.find_site(*annotation) : nullptr;
  if (!site || get_count(gimple_bb(call)) == 0)
    return std::nullopt;
  call_profile found{get_count(gimple_bb(call)),
                     site->targets,
                     {},
                     sites_.get_frequency(call, site, opts_),
                     annotation->get_site_id()};
  if (version && version->choices.count(annotation->ordinal))
    found.choice = &version->choices.at(annotation->ordinal);
  rescale_targets(found, site->count);
  if (!found.choice || found.choice->targets.empty())
    return found;

  std::uint64_t sixteenths = 0;
  for (const auto &[target, share] : found.choice->targets)
    sixteenths += share;
  std::vector<target_count> own;
  for (const target_count &target : site->targets)
    if (const auto share = found.choice->targets.find(target.function.key);
        share != found.choice->targets.end() && target.count) {
      call_profile part{found.count * share->second / sixteenths, {target}, {}, {}};
      rescale_targets(part, target.count);
      own.push_back(part.targets.front());
    }
  found.targets = own;
  return found;
}

// The histogram is its total, the number of pairs, and the pairs. Its total leaves out callees
// that were not instrumented, so shares are taken of the block's count.
std::optional<call_profile> call_profiles::read_histogram(gcall *call) const {
  const histogram_value histogram = find_gcov_histogram(call);
  if (!histogram || get_count(gimple_bb(call)) == 0)
    return std::nullopt;
  call_profile found{
      get_count(gimple_bb(call)), {}, {}, sites_.get_frequency(call, nullptr, opts_)};
  for (unsigned index = 2; index + 1 < histogram->n_counters; index += 2) {
    const gcov_type *pair = histogram->hvalue.counters + index;
    target_count &target = found.targets.emplace_back();
    target.count = std::clamp<gcov_type>(pair[1], 0, static_cast<gcov_type>(found.count));
    if (const auto known = by_gcov_id_.find(pair[0]); known != by_gcov_id_.end() && known->second) {
      const cgraph_node *node = known->second;
      target.function.name = get_assembler_name(node->decl);
      target.function.type = compute_function_signature(node->decl);
    }
  }
  return found;
}

// Samples name a target but do not give its type, so the call's own stands in. It is part of the
// alias's name, so that a function of another type is not linked to.
std::optional<call_profile> call_profiles::read_samples(gcall *call) const {
  const std::optional<sampled_site> site =
      samples_->site_at(build_inline_stack(call, *samples_),
                        [&](std::string_view name) { return is_called_on_line(name, call); });
  if (!site || site->count == 0)
    return std::nullopt;
  call_profile found;
  found.count = std::min(site->count, std::uint64_t{1} << 48);
  found.frequency = {site->count, std::nullopt, sample_cutoff_, UINT64_MAX};
  for (const sampled_target &sampled : site->targets) {
    target_count &target = found.targets.emplace_back();
    target.count = sampled.count;
    // What a vtable's slot holds has the call's type, and is mostly COMDAT, which has no alias.
    const bool by_name = find_vtable_access(call) && is_mangled_function(sampled.name) &&
                         sampled.name.find("_GLOBAL__N") == std::string::npos;
    target.function = {0, sampled.name, by_name ? linkage::shared : linkage::global,
                       compute_call_signature(call)};
    if (sampled.ambiguous)
      found.ambiguous.insert(sampled.name);
  }
  rescale_targets(found, site->count);
  return found;
}

void call_profiles::remove_decided_targets(gcall *call,
                                           const std::set<std::string> &decided) const {
  const histogram_value histogram = find_gcov_histogram(call);
  if (sites_.get_prepared_profile() || samples_ || !histogram)
    return remove_annotation(call);
  gcov_type *counters = histogram->hvalue.counters;
  unsigned kept = 2;
  for (unsigned index = 2; index + 1 < histogram->n_counters; index += 2)
    if (const auto known = by_gcov_id_.find(counters[index]);
        known == by_gcov_id_.end() || !known->second ||
        !decided.count(get_assembler_name(known->second->decl))) {
      std::copy_n(counters + index, 2, counters + kept);
      kept += 2;
    }
  histogram->n_counters = kept;
  counters[0] = static_cast<gcov_type>(get_count(gimple_bb(call)));
  counters[1] = (kept - 2) / 2;
  for (unsigned index = 3; index < kept; index += 2)
    counters[index] = std::min(counters[index], counters[0]);
  if (kept == 2 || counters[0] == 0)
    remove_annotation(call);
}

}  // namespace callheat
