// The instances of each function form a trie, whose levels are the source file and then the
// callers, innermost first. A node's children and its sums are computed when a query first needs
// them, so many queries for a function with many instances take near-linear time in all.
#include "core/samples/sample-index.h"

#include <algorithm>
#include <deque>
#include <limits>
#include <set>
#include <tuple>
#include <unordered_map>
#include <utility>

namespace callheat {
namespace {

struct named_function;

struct call_site {
  std::uint64_t line_count = 0;
  std::map<const named_function *, std::uint64_t> calls;

  std::uint64_t sum_calls() const {
    std::uint64_t total = 0;
    for (const auto &[target, count] : calls)
      total = add_samples(total, count);
    return total;
  }
};

using call_sites = std::map<sample_location, call_site>;

struct instance {
  const named_function *function;
  const instance *caller;  // The instance that this one is inlined into, if any.
  sample_location call;    // The location in `caller`.
  call_sites sites;
};

// The instances of one function that share their innermost callers.
class context_node {
public:
  // `ancestor` is the outermost of the shared callers of `leaf`, or `leaf` itself.
  void add_instance(const instance *leaf, const instance *ancestor) {
    members_.push_back({leaf, ancestor});
  }

  bool is_empty() const { return members_.empty(); }

  // The members whose next caller is `caller`, at the exact `call` if any is and otherwise at its
  // line. Null if there are none.
  context_node *find_child(const named_function *caller, sample_location call) {
    if (!std::exchange(has_children_, true))
      for (const auto &[leaf, ancestor] : members_)
        if (const instance *next = ancestor->caller)
          for (const std::uint32_t discriminator : {ancestor->call.discriminator, whole_line})
            add_child(next->function, {ancestor->call.line_offset, discriminator})
                .add_instance(leaf, next);
    auto child = children_.find({caller, call});
    if (child == children_.end())
      child = children_.find({caller, {call.line_offset, whole_line}});
    return child == children_.end() ? nullptr : child->second.get();
  }

  // The members' sites, summed by location.
  const call_sites &get_sites() {
    if (!std::exchange(has_sites_, true))
      for (const auto &[leaf, ancestor] : members_)
        for (const auto &[location, site] : leaf->sites) {
          call_site &sum = sites_[location];
          sum.line_count = add_samples(sum.line_count, site.line_count);
          for (const auto &[target, count] : site.calls)
            sum.calls[target] = add_samples(sum.calls[target], count);
        }
    return sites_;
  }

  static constexpr std::uint32_t whole_line = std::numeric_limits<std::uint32_t>::max();

private:
  context_node &add_child(const named_function *caller, sample_location call) {
    std::unique_ptr<context_node> &child = children_[{caller, call}];
    if (!child)
      child = std::make_unique<context_node>();
    return *child;
  }

  std::vector<std::pair<const instance *, const instance *>> members_;
  std::map<std::pair<const named_function *, sample_location>, std::unique_ptr<context_node>>
      children_;
  call_sites sites_;
  bool has_children_ = false;
  bool has_sites_ = false;
};

// Everything whose name is the same without suffixes.
struct named_function {
  std::string_view name;
  context_node instances;
  std::map<std::string, context_node> instances_by_file;
  bool is_target = false;
  bool ambiguous = false;
};

// GCC marks a name given by asm("name") with a star.
std::string normalize_name(std::string_view name) {
  name.remove_prefix(name.starts_with('*'));
  return replace_unified_variant(strip_suffixes(name));
}

std::string get_base_name(const std::string &path) { return path.substr(path.rfind('/') + 1); }

// Sampling makes counts that should be equal differ by a few percent.
bool are_nearly_equal(std::uint64_t a, std::uint64_t b) {
  return std::max(a, b) - std::min(a, b) <= std::max(a, b) / 8;
}

// Detects that one stripped name belongs to several functions.
class ambiguity_detector {
public:
  enum role { definition, target, inlined };

  void add_symbol(const sample_symbol &symbol, role symbol_role) {
    if (!symbol.file.empty())
      files_.insert(symbol.file);
    if (const std::string_view suffix = get_identity_suffix(symbol.name); !suffix.empty()) {
      suffixes_.insert(suffix);
      suffixed_roles_ |= 1 << symbol_role;
    } else if (symbol_role != inlined && strip_suffixes(symbol.name) == symbol.name) {
      unsuffixed_roles_ |= 1 << symbol_role;
    }
  }

  // Names in different roles can come from different tables, of which only one has suffixes.
  bool is_ambiguous() const {
    return files_.size() > 1 || suffixes_.size() > 1 || (unsuffixed_roles_ & suffixed_roles_) != 0;
  }

private:
  std::set<std::string_view> files_, suffixes_;
  unsigned unsuffixed_roles_ = 0, suffixed_roles_ = 0;
};

// Sums the sites from `first` to `last`, both inclusive.
std::optional<sampled_site>
sum_sites(const call_sites &sites, sample_location first, sample_location last,
          const std::function<bool(std::string_view)> &is_direct_callee) {
  std::unordered_map<const named_function *, std::uint64_t> totals;
  sampled_site sum{0, {}};
  for (auto site = sites.lower_bound(first); site != sites.end() && site->first <= last; ++site) {
    std::uint64_t call_count = 0;
    for (const auto &[target, count] : site->second.calls)
      if (!is_direct_callee || !is_direct_callee(target->name)) {
        totals[target] = add_samples(totals[target], count);
        call_count = add_samples(call_count, count);
      }
    if (call_count > 0)
      sum.count = add_samples(sum.count, std::max(call_count, site->second.line_count));
  }
  if (totals.empty())
    return std::nullopt;

  // A saturated count must still be at least the sum of its targets.
  unsigned shift = 0;
  while (sum.count == max_sample_count && std::size_t{1} << shift < totals.size())
    shift++;
  for (const auto &[target, count] : totals)
    sum.targets.push_back({std::string(target->name), count >> shift, target->ambiguous});
  std::ranges::sort(sum.targets, [](const auto &a, const auto &b) {
    return std::tie(b.count, a.name) < std::tie(a.count, b.name);
  });
  return sum;
}

}  // namespace

struct sample_index::tables {
  std::map<std::string, named_function, std::less<>> functions;
  std::deque<instance> instances;

  explicit tables(const sample_profile &profile) {
    detector_map detectors;
    for (const auto &[symbol, body] : profile.functions)
      add_instance(intern_symbol(symbol, ambiguity_detector::definition, detectors), symbol.file,
                   body, nullptr, {}, detectors);
    for (auto &[name, function] : functions)
      function.ambiguous = detectors[&function].is_ambiguous();
  }

  named_function *find_function(std::string_view name) {
    const auto found = functions.find(normalize_name(name));
    return found == functions.end() ? nullptr : &found->second;
  }

private:
  using detector_map = std::unordered_map<const named_function *, ambiguity_detector>;

  named_function &intern_symbol(const sample_symbol &symbol, ambiguity_detector::role role,
                                detector_map &detectors) {
    auto &[name, function] = *functions.try_emplace(normalize_name(symbol.name)).first;
    function.name = name;
    detectors[&function].add_symbol(symbol, role);
    return function;
  }

  static void add_call(call_site &site, std::uint64_t line_count, named_function &target,
                       std::uint64_t count) {
    site.line_count = line_count;
    site.calls[&target] = add_samples(site.calls[&target], count);
    target.is_target = true;
  }

  // Returns the instance's entry count. No format records that for an inlined instance, so it is
  // the first nonzero count in source order.
  std::uint64_t add_instance(named_function &function, const std::string &file,
                             const sample_function &body, const instance *caller,
                             sample_location call, detector_map &detectors) {
    instance &added = instances.emplace_back(instance{&function, caller, call, {}});
    function.instances.add_instance(&added, &added);
    function.instances_by_file[get_base_name(file)].add_instance(&added, &added);
    std::uint64_t entry_count = 0;
    sample_location entry_location;
    for (const auto &[location, line] : body.lines) {
      if (entry_count == 0)
        std::tie(entry_location, entry_count) = std::pair(location, line.count);
      for (const auto &[symbol, count] : line.targets) {
        named_function &target = intern_symbol(symbol, ambiguity_detector::target, detectors);
        const bool enters_own_part = &target == &function && is_function_part(symbol.name);
        if (count > 0 && !target.name.empty() && !enters_own_part)
          add_call(added.sites[location], line.count, target, count);
      }
    }
    for (const auto &[location, callees] : body.inlined) {
      const auto line = body.lines.find(location);
      const std::uint64_t line_count = line == body.lines.end() ? 0 : line->second.count;
      const auto site = added.sites.find(location);
      const bool calls_match_line =
          site != added.sites.end() && are_nearly_equal(site->second.sum_calls(), line_count);
      std::uint64_t max_callee_count = 0;
      for (const auto &[symbol, callee] : callees) {
        named_function &target = intern_symbol(symbol, ambiguity_detector::inlined, detectors);
        const std::uint64_t count =
            add_instance(target, symbol.file, callee, &added, location, detectors);
        max_callee_count = std::max(max_callee_count, count);
        // In "items[i]->run()", both the call and operator[] run as often as the line does. A
        // target that was promoted and inlined would share the line's count with the calls.
        const bool is_operand = calls_match_line && are_nearly_equal(count, line_count);
        if (count > 0 && !target.name.empty() && !is_operand)
          add_call(added.sites[location], line_count, target, count);
      }
      if (max_callee_count > 0 && (entry_count == 0 || location < entry_location))
        std::tie(entry_location, entry_count) = std::pair(location, max_callee_count);
    }
    return entry_count;
  }
};

sample_index::sample_index(const sample_profile &profile)
    : tables_(std::make_shared<tables>(profile)) {}

std::optional<sampled_site>
sample_index::site_at(const std::vector<sample_frame> &outermost_first,
                      const std::function<bool(std::string_view)> &is_direct_callee) const {
  if (outermost_first.empty())
    return std::nullopt;
  const auto get_location = [](const sample_frame &frame) {
    return remove_copy_id({frame.line_offset & line_offset_mask, frame.discriminator});
  };
  const sample_frame &innermost = outermost_first.back();
  named_function *function = tables_->find_function(innermost.function);
  if (!function)
    return std::nullopt;
  context_node *context = &function->instances;
  if (const auto in_file = function->instances_by_file.find(get_base_name(innermost.file));
      !innermost.file.empty() && in_file != function->instances_by_file.end())
    context = &in_file->second;
  for (auto frame = outermost_first.rbegin() + 1; frame != outermost_first.rend(); ++frame) {
    context_node *child =
        context->find_child(tables_->find_function(frame->function), get_location(*frame));
    if (!child)
      break;
    context = child;
  }
  const sample_location exact = get_location(innermost);
  return sum_sites(context->get_sites(), exact, exact, is_direct_callee).or_else([&] {
    return sum_sites(context->get_sites(), {exact.line_offset, 0},
                     {exact.line_offset, context_node::whole_line}, is_direct_callee);
  });
}

bool sample_index::has_function(std::string_view name) const {
  const named_function *function = tables_->find_function(name);
  return function && !function->instances.is_empty();
}

bool sample_index::is_target(std::string_view stripped_name) const {
  const named_function *function = tables_->find_function(stripped_name);
  return function && function->is_target;
}

std::vector<std::uint64_t> sample_index::site_counts() const {
  std::vector<std::uint64_t> counts;
  for (const instance &function : tables_->instances)
    for (const auto &[location, site] : function.sites)
      counts.push_back(std::max(site.line_count, site.sum_calls()));
  std::ranges::sort(counts, std::greater<>());
  return counts;
}

}  // namespace callheat
