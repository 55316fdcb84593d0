#include "core/profile/program-profile.h"

#include "core/profile/coverage.h"
#include "core/profile/heap-contexts.h"

#include <algorithm>
#include <format>
#include <ranges>
#include <span>

namespace callheat {
namespace {

// Keeps sums and products of counts inside GCC's 61 bits.
constexpr std::uint64_t max_count = std::uint64_t{1} << 48;
constexpr double max_work = 0x1p46;
constexpr std::size_t max_kept_targets = 32;
constexpr std::size_t max_kept_vtables = 8;
constexpr std::size_t max_kept_values = 96;

template <class Item>
void keep_hottest(std::vector<Item> &items, std::size_t limit) {
  std::ranges::stable_sort(items, std::greater{}, &Item::count);
  items.resize(std::min(items.size(), limit));
}

// The entries of one function, site or context.
using entry_run = std::span<const count_entry>;

auto group_by_owner(const count_table &entries) {
  return entries | std::views::chunk_by([](const count_entry &first, const count_entry &second) {
           return first.owner() == second.owner() &&
                  get_count_owner(first.kind()) == get_count_owner(second.kind());
         });
}

bool is_arc(const count_entry &entry) {
  return entry.kind() == count_kind::gcov_counter &&
         get_gcov_array(entry.detail) == gcov_array::arcs;
}

bool is_execution(const count_entry &entry) {
  return entry.kind() == count_kind::call_target || entry.kind() == count_kind::imported_target ||
         entry.kind() == count_kind::site_value;
}

std::uint64_t sum_counts(entry_run run, bool (*is_included)(const count_entry &)) {
  std::uint64_t sum = 0;
  for (const count_entry &entry : run)
    sum = add_saturating(sum, is_included(entry) ? entry.count : 0);
  return sum;
}

std::string get_module_name(const count_table &entries) {
  for (const entry_run run : group_by_owner(entries)) {
    std::string name;
    for (const count_entry &entry : run)
      if (entry.kind() == count_kind::module_name)
        name.append(reinterpret_cast<const char *>(&entry.detail), sizeof entry.detail);
    if (!name.empty())
      return name.substr(0, name.find('\0'));
  }
  return {};
}

class profile_builder {
public:
  explicit profile_builder(program_profile &profile) : profile_(profile) {}

  void add_unit(unit_index unit) {
    profile_.gcc_majors.insert(unit.gcc_major);
    const auto files = std::make_shared<const std::vector<std::string>>(std::move(unit.files));
    for (symbol &declared : unit.symbols)
      symbols_.try_emplace(declared.key, std::move(declared));
    for (function_info &function : unit.functions) {
      const id key = function.self.key;
      if (const auto known = profile_.functions.find(key); known != profile_.functions.end()) {
        if (known->second.counts.shape.cfg_checksum != function.shape.cfg_checksum)
          other_shapes_.try_emplace({key, function.shape.cfg_checksum}, std::move(function.shape));
        continue;
      }
      for (std::uint32_t ordinal = 0; ordinal < function.sites.size(); ordinal++)
        profile_.sites.try_emplace(compute_site_id(key, ordinal), site_ref{key, ordinal});
      function_profile counts{function.shape};
      function.shape.flow = std::string();
      profile_.functions.try_emplace(key, std::move(function), files, std::move(counts));
    }
  }

  // Records what is relative to one executable or library, whose counts are `entries`.
  void add_module(const count_table &entries) {
    const std::string name = get_module_name(entries);
    std::vector<std::pair<site_ref, std::uint64_t>> site_counts;
    std::vector<std::uint64_t> branch_counts;
    for (const entry_run run : group_by_owner(entries)) {
      const id owner = run.front().owner();
      if (const std::uint64_t weight = sum_counts(run, is_arc)) {
        const auto function = profile_.functions.find(owner);
        if (function != profile_.functions.end() && weight > max_module_weights_[owner]) {
          max_module_weights_[owner] = weight;
          function->second.binary = name;
        }
      } else if (const std::uint64_t count = sum_counts(run, is_execution)) {
        const auto site = profile_.sites.find(owner);
        if (site == profile_.sites.end())
          continue;
        site_counts.emplace_back(site->second, count);
        if (get_info(profile_.info(site->second).kind).is_indirect_branch)
          branch_counts.push_back(count);
      }
    }
    const coverage_curve curve = coverage_curve::build_from_counts(std::move(branch_counts));
    for (const auto &[site, count] : site_counts) {
      const auto [slot, is_new] =
          profile_.functions.at(site.function).counts.sites.try_emplace(site.ordinal);
      std::uint32_t &percent = slot->second.min_coverage_percent;
      percent = std::min(curve.find_min_percent(count), is_new ? UINT32_MAX : percent);
    }
  }

  // `entries` is the sum of all modules.
  void add_counts(const count_table &entries) {
    for (const entry_run run : group_by_owner(entries)) {
      const id owner = run.front().owner();
      const count_owner owner_type = get_count_owner(run.front().kind());
      if (owner_type == count_owner::function) {
        if (const auto found = profile_.functions.find(owner); found != profile_.functions.end())
          add_gcov(owner, found->second.counts, run);
      } else if (owner_type == count_owner::site) {
        if (const auto site = profile_.sites.find(owner); site != profile_.sites.end())
          add_site(site->second, run);
      }
    }
    profile_.contexts = collect_contexts(entries);
  }

private:
  // Copies of one body can differ in their counters' layout; the one that ran most is kept.
  void add_gcov(id function, function_profile &counts, entry_run run) {
    std::map<std::uint32_t, std::uint64_t> weights;
    std::map<std::uint64_t, std::uint64_t> histogram_totals;
    for (const count_entry &entry : run)
      if (entry.kind() == count_kind::gcov_peak) {
        counts.peak = entry.count;
      } else if (is_arc(entry)) {
        std::uint64_t &weight = weights[get_cfg_checksum(entry.detail)];
        weight = add_saturating(weight, entry.count);
      } else if (entry.kind() == count_kind::gcov_counter &&
                 get_gcov_array(entry.detail) == gcov_array::top) {
        histogram_totals[entry.detail] = entry.count;
      }
    counts.weight = weights[counts.shape.cfg_checksum];
    for (const auto &[checksum, weight] : weights)
      if (const auto shape = other_shapes_.find({function, checksum});
          shape != other_shapes_.end() && weight > counts.weight) {
        counts.shape = shape->second;
        counts.weight = weight;
      }
    for (const count_entry &entry : run) {
      const bool is_top_value = entry.kind() == count_kind::gcov_top_value;
      // GCC acts only on a value that has half of the executions.
      if (entry.kind() != count_kind::gcov_peak &&
          get_cfg_checksum(entry.detail) == counts.shape.cfg_checksum &&
          (!is_top_value || entry.count >= histogram_totals[entry.detail] / 4))
        counts.counters.push_back({get_gcov_array(entry.detail),
                                   static_cast<std::uint32_t>(entry.detail % max_gcov_counters),
                                   is_top_value, entry.value, entry.count});
    }
  }

  symbol find_symbol(id key) const {
    if (const auto function = profile_.functions.find(key); function != profile_.functions.end())
      return function->second.info.self;
    const auto other = symbols_.find(key);
    return other != symbols_.end() ? other->second : symbol{};
  }

  void add_site(const site_ref &where, entry_run run) {
    site_profile &site = profile_.functions.at(where.function).counts.sites[where.ordinal];
    std::map<id, target_count> targets;
    std::map<id, std::map<id, std::uint64_t>> vtables;
    std::map<std::uint64_t, value_count> values;
    for (const count_entry &entry : run)
      switch (entry.kind()) {
      case count_kind::call_target:
      case count_kind::imported_target:
        // The last kind to hold the target's majority decides.
        if (entry.count > targets[entry.value].count)
          targets[entry.value].imported = entry.kind() == count_kind::imported_target;
        targets[entry.value].count += entry.count;
        vtables[entry.value][entry.detail] += entry.count;
        site.count += entry.count;
        break;
      case count_kind::site_value:
        values[entry.value].value = entry.value;
        values[entry.value].count = entry.count;
        site.count += entry.count;
        break;
      case count_kind::misprediction:
        (get_info(profile_.info(where).kind).data == probe_data::values
             ? values[entry.value].mispredictions
             : targets[entry.value].mispredictions) = entry.count;
        site.mispredictions += entry.count;
        break;
      case count_kind::caller_target:
        if (const auto caller = profile_.sites.find(entry.detail); caller != profile_.sites.end())
          profile_.targets_by_caller[where][caller->second][entry.value] = entry.count;
        break;
      default:
        break;
      }
    for (auto &[key, target] : targets) {
      target.function = find_symbol(key);
      for (const auto &[point, count] : vtables[key])
        if (const symbol found = find_symbol(point); found.key)
          target.vtables.push_back({found, count});
      keep_hottest(target.vtables, max_kept_vtables);
      site.targets.push_back(std::move(target));
    }
    for (const auto &[key, value] : values)
      site.values.push_back(value);
    keep_hottest(site.targets, max_kept_targets);
    keep_hottest(site.values, max_kept_values);
  }

  program_profile &profile_;
  std::unordered_map<id, symbol> symbols_;
  std::map<std::pair<id, std::uint32_t>, gcov_shape> other_shapes_;
  std::unordered_map<id, std::uint64_t> max_module_weights_;
};

// Adds in pairs, so that the time does not grow with the square of the number of tables.
count_table sum_tables(std::span<count_table> tables) {
  if (tables.size() <= 1)
    return tables.empty() ? count_table{} : std::move(tables.front());
  count_table sum = sum_tables(tables.first(tables.size() / 2));
  add_counts(sum, sum_tables(tables.subspan(tables.size() / 2)));
  return sum;
}

void add_unit_files(profile_builder &builder, const fs::path &directory,
                    std::vector<failure> &errors) {
  for (const fs::path &path : list_unit_files(directory)) {
    const result<std::string> text = read_unit_text(path);
    if (!text)
      errors.push_back(text.error());
    else if (result<unit_index> unit = parse_unit_index(*text))
      builder.add_unit(std::move(*unit));
    else
      errors.push_back({path.string() + ": " + unit.error().message});
  }
}

// With LTO, GCC adds up each block's count times its time, and takes that a thousand times in 63
// bits. No block runs more often than its function's arcs together.
void set_divisor(program_profile &profile) {
  double work = 0;
  for (const auto &[key, function] : profile.functions)
    work += static_cast<double>(function.counts.weight) * (function.info.self.size + 1.0);
  for (auto &[key, function] : profile.functions)
    function.counts.divisor = 1 + static_cast<std::uint64_t>(std::min(work / max_work, 1e18));
}

}  // namespace

bool program_profile::can_call(const site_ref &site, id function) const {
  const std::vector<id> &names = info(function).names;
  return is_indirect_call(info(site).kind) || std::ranges::contains(names, info(site).callee);
}

result<program_profile> load_profile(const fs::path &directory) {
  if (std::error_code error; !fs::is_directory(directory, error))
    return make_failure(directory.string() + ": " + (error ? error.message() : "not a directory"));
  program_profile profile;
  stored_counts stored = read_all_counts(directory);
  profile.skipped = std::move(stored.errors);
  bool are_counts_complete = profile.skipped.empty();
  profile_builder builder(profile);
  add_unit_files(builder, directory, profile.skipped);

  std::vector<count_table> tables;
  for (auto &[name, entries] : stored.modules) {
    builder.add_module(entries);
    tables.push_back(std::move(entries));
  }
  count_table entries = sum_tables(tables);
  for (count_entry &entry : entries)
    if (entry.kind() == count_kind::lost_run) {
      are_counts_complete = false;
      profile.skipped.push_back(
          {std::format("{}: a training run could not store its counts: {}", directory.string(),
                       std::generic_category().message(static_cast<int>(entry.value)))});
    } else if (get_count_owner(entry.kind()) != count_owner::context) {
      entry.count = std::min(entry.count, max_count);
    }
  builder.add_counts(entries);

  // With counts missing, a function that has none may have run, so it must not be marked cold.
  are_counts_complete = are_counts_complete && !profile.is_empty();
  for (auto &[key, function] : profile.functions)
    if (!function.counts.weight) {
      function.counts.shape.flow = std::string();
      if (!are_counts_complete)
        function.counts.shape = {};
    }
  set_divisor(profile);
  return profile;
}

}  // namespace callheat
