#include "tool/build/build-summary.h"

#include "core/support/demangle.h"
#include "tool/report/summary.h"
#include "tool/report/training-quality.h"
#include "tool/support/errors.h"
#include "tool/support/profile-input.h"

#include <cmath>
#include <format>
#include <ranges>
#include <set>

namespace callheat {
namespace {

bool disables_transforms(const compiler_run &run) {
  const std::string &option = run.optimization_option;
  return option == "-O0" || option == "-Os" || option == "-Oz" || option == "-Og";
}

struct level_statistics {
  unsigned compilation_count = 0;
  unsigned disabled_count = 0;
  std::string disabling_options;
};

level_statistics count_optimization_levels(const std::vector<compiler_run> &runs) {
  level_statistics levels;
  for (const compiler_run &run : runs) {
    if (!run.compiles || run.kind == run_kind::other_compiler)
      continue;
    levels.compilation_count++;
    if (!disables_transforms(run))
      continue;
    if (!levels.disabling_options.contains(run.optimization_option))
      levels.disabling_options += (levels.disabled_count ? " or " : "") + run.optimization_option;
    levels.disabled_count++;
  }
  return levels;
}

void check_matched_share(const program_profile &profile, const decision_log &log,
                         unsigned min_match_percent) {
  constexpr std::size_t max_listed = 10;
  const std::set<id> matched(std::from_range, log.matched_functions);
  std::multimap<double, std::string, std::greater<>> unmatched;
  double total_weight = 0, matched_weight = 0;
  for (const auto &[key, function] : profile.functions) {
    const auto weight = static_cast<double>(function.counts.weight);
    total_weight += weight;
    if (matched.contains(key))
      matched_weight += weight;
    else if (weight > 0)
      unmatched.emplace(weight, function.info.self.name);
  }
  if (100 * matched_weight >= min_match_percent * total_weight)
    return;
  std::string message = std::format(
      "the build matches {:.1f}% of the profile's executions, and --min-match requires {}%; train "
      "again. The hottest functions that changed or were not compiled:",
      std::floor(1000 * matched_weight / total_weight) / 10, min_match_percent);
  for (const auto &[weight, name] : unmatched | std::views::take(max_listed))
    message += std::format("\n{:7.1f}%  {}", 100 * weight / total_weight, demangle(name));
  throw std::runtime_error(message);
}

}  // namespace

std::string describe_disabled_transforms(const std::vector<compiler_run> &runs) {
  const level_statistics levels = count_optimization_levels(runs);
  if (levels.disabled_count < levels.compilation_count)
    return "";
  return std::format("nothing is transformed: every unit is compiled at {}; build with -O2 or -O3",
                     levels.disabling_options);
}

std::string summarize_build(const fs::path &profile, const fs::path &log_directory,
                            const std::vector<compiler_run> &runs, unsigned min_match_percent) {
  const decision_log log = read_decision_logs(log_directory).value_or(decision_log());
  if (log.functions_matched == 0)
    throw std::runtime_error(std::format(
        "the profile did not reach the build: it matches none of the {} functions compiled with "
        "it; train again, with the same sources and compiler options",
        log.functions_changed + log.functions_unknown));
  const program_profile trained = unwrap_result(load_profile(resolve_profile(profile)));
  check_matched_share(trained, log, min_match_percent);
  std::string text = describe_disabled_transforms(runs);
  const bool is_disabled = !text.empty();
  if (is_disabled)
    text += '\n';
  text +=
      std::format("profile: {} {} functions; {} differ from the trained code, {} not in training\n",
                  is_disabled ? "matches" : "applied to", log.functions_matched,
                  log.functions_changed, log.functions_unknown);
  if (is_disabled)
    return text;
  if (const level_statistics levels = count_optimization_levels(runs); levels.disabled_count)
    text += std::format("not transformed: {} of {} compilations, at {}\n", levels.disabled_count,
                        levels.compilation_count, levels.disabling_options);
  text += format_training_quality(compute_training_quality(trained));
  return text + summarize_decisions(log.decisions);
}

}  // namespace callheat
