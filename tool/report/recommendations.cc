// Each candidate's priority is the share of the hot work that it concerns. Those that concern no
// measurable work have fixed priorities on the same scale.
#include "tool/report/recommendations.h"

#include "core/plan/refusal.h"
#include "tool/report/text-format.h"

#include <algorithm>
#include <format>
#include <ranges>

namespace callheat {
namespace {

using nlohmann::json;

constexpr std::size_t max_recommendations = 3;
constexpr double min_priority = 0.01;
constexpr double blocking_priority = 2;
constexpr double branch_records_priority = 0.5;
// Code that training missed may be rare in real use too, so its share is discounted.
constexpr double unexecuted_code_factor = 0.25;

struct recommendation {
  double priority;
  const char *kind;
  std::string action;
  std::string reason;
};

// The reasons that a user can do something about. The others are the cost model's choice.
constexpr std::pair<refusal, const char *> remedies[] = {
    {refusal::not_optimized, "Compile the hot code with -O2 or -O3."},
    {refusal::interposable,
     "Add -fno-semantic-interposition, if nothing interposes the library's functions."},
    {refusal::target_unavailable,
     "Build the targets of hot calls with callheat too, and into the same binary."},
    {refusal::over_budget,
     "Raise the options guard-growth and inline-growth, if larger code is acceptable."},
    {refusal::too_many_targets, "Raise the options call-max-targets and table-max-targets."},
    {refusal::cold_site, "Train for longer, or lower the option min-count."},
    {refusal::below_min_count, "Train for longer, or lower the option min-count."},
    {refusal::cold_function, "Lower the option min-function-count."},
    {refusal::predictable, "Lower the option min-mispredict."},
    {refusal::excluded_by_option, "Remove the options functions and throwing."},
    {refusal::bisection, "Remove the options skip and limit."},
    {refusal::ambiguous_target,
     "Give hot static functions unique names, or use an instrumented profile."},
    {refusal::return_type, "Give function pointers the exact type of their targets."},
    {refusal::argument_count, "Give function pointers the exact type of their targets."},
    {refusal::argument_type, "Give function pointers the exact type of their targets."},
};

std::string get_text(const json &value) { return value.get<std::string>(); }

void add_declined_reasons(std::vector<recommendation> &candidates, const json &build) {
  std::uint64_t executions = 0;
  for (const char *kind : {"calls", "switches", "direct_calls"})
    executions += build[kind]["executions"].get<std::uint64_t>();
  for (const json &declined : build["reasons"])
    for (const auto &[reason, remedy] : remedies)
      if (declined["reason"] == get_message(reason)) {
        const double share = std::min(compute_share(declined["count"], executions), 1.0);
        candidates.push_back(
            {share, "declined", remedy,
             std::format("{:.1f}% of the executions of calls and switches were declined: {}. The "
                         "hottest is in {} at {}:{}.",
                         100 * share, get_message(reason), get_text(declined["function"]),
                         get_text(declined["file"]), declined["line"].dump())});
      }
}

void add_stale_profile(std::vector<recommendation> &candidates, const json &work) {
  if (work.is_null() || work["hottest_unmatched"].is_null())
    return;
  const double share = 1 - compute_share(work["matched"], work["total"]);
  candidates.push_back(
      {share, "stale_profile", "Train again, and rebuild everything that the training ran.",
       std::format("{:.1f}% of the hot work is in functions that have changed or were not "
                   "compiled in this build, such as {}.",
                   100 * share, get_text(work["hottest_unmatched"]))});
}

void add_unexecuted_code(std::vector<recommendation> &candidates, const json &training) {
  const double share = 1 - compute_share(training["size_executed"], training["size"]);
  const json &files = training["unexecuted_files"];
  candidates.push_back(
      {unexecuted_code_factor * share, "training_coverage",
       files.empty() ? "Extend the training to the features that users rely on."
                     : std::format("Extend the training to {}, if users rely on it.",
                                   get_text(files[0]["file"])),
       std::format("{:.1f}% of the code is in functions that never ran.", 100 * share)});
}

void add_measurement(std::vector<recommendation> &candidates, const json &measured) {
  if (measured.is_null()) {
    candidates.push_back({min_priority, "measure",
                          "Measure the gain with 'callheat build --measure CMD'.",
                          "This build has not been timed against GCC's own PGO."});
    return;
  }
  const double ratio = measured["ratio"], noise = measured["noise"];
  const std::string reason =
      std::format("'{}' took {:.3f} ± {:.3f} of the time with GCC's own PGO.",
                  get_text(measured["command"]), ratio, noise);
  if (ratio - noise > 1)
    candidates.push_back({blocking_priority, "slowdown",
                          "Train on a workload like the measured one, or keep GCC's own PGO.",
                          reason});
  else if (ratio + noise >= 1)
    candidates.push_back(
        {std::max(noise, min_priority), "measure",
         "Measure a longer workload on a quiet machine; the difference is within the noise.",
         reason});
}

}  // namespace

json list_recommendations(const json &view) {
  std::vector<recommendation> candidates;
  if (const json &build = view["build"]; build.is_null()) {
    candidates.push_back({blocking_priority, "build",
                          "Run the optimized build, then write this report again.",
                          "No optimized build has used this profile yet."});
  } else {
    add_stale_profile(candidates, build["work"]);
    add_declined_reasons(candidates, build);
    add_measurement(candidates, view["measurement"]);
  }
  if (!view["training"].is_null())
    add_unexecuted_code(candidates, view["training"]);
  else if (view["calls"].empty() && view["direct_calls"].empty())
    candidates.push_back(
        {branch_records_priority, "branch_records",
         "Record branches with 'perf record -b', or use an instrumented profile.",
         "The samples have no call targets, so no indirect call can be promoted."});

  std::ranges::stable_sort(candidates, std::greater<>(), &recommendation::priority);
  json list = json::array();
  for (const recommendation &candidate : candidates)
    if (candidate.priority >= min_priority && list.size() < max_recommendations &&
        std::ranges::none_of(list,
                             [&](const json &row) { return row["action"] == candidate.action; }))
      list.push_back(
          {{"kind", candidate.kind}, {"action", candidate.action}, {"reason", candidate.reason}});
  return list;
}

}  // namespace callheat
