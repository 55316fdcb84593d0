#include "tool/report/summary.h"

#include "core/profile/profile-directory.h"
#include "tool/support/cache.h"
#include "tool/support/errors.h"

#include <nlohmann/json.hpp>
#include <set>

namespace callheat {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(measurement, command, ratio, noise, rounds)

namespace {

constexpr char log_path_name[] = "log-path";
constexpr char measurement_name[] = "measurement.cbor";

fs::path get_report_entry(const fs::path &profile) {
  std::error_code error;  // A pipe has no canonical path.
  const fs::path path = fs::weakly_canonical(fs::absolute(profile), error) / "";
  return get_cache_entry(cache_kind::report, hash_text(path.string()));
}

}  // namespace

void set_latest_log(const fs::path &profile, const fs::path &log_directory) {
  const fs::path entry = get_report_entry(profile);
  fs::remove(entry / measurement_name);
  unwrap_result(replace_file(entry / log_path_name, log_directory.string()));
}

void store_latest_log(const fs::path &profile, const fs::path &log_directory,
                      const std::optional<measurement> &measured) {
  const fs::path entry = get_report_entry(profile);
  // Concurrent builds from one profile may replace these files too, which must fail neither.
  std::error_code ignored;
  fs::remove_all(entry / "log", ignored);
  set_latest_log(profile, entry / "log");
  fs::copy(log_directory, entry / "log", ignored);
  if (measured) {
    std::string bytes;
    nlohmann::json::to_cbor(*measured, bytes);
    unwrap_result(replace_file(entry / measurement_name, bytes));
  }
}

std::optional<decision_log> read_decision_logs(const fs::path &log_directory) {
  std::optional<decision_log> all;
  // Each unit with a copy of an inline function decides the same, but one copy is kept.
  std::set<std::tuple<std::uint64_t, action, std::string>> seen;
  for (const fs::path &path : list_files(log_directory, ".json")) {
    result<decision_log> log = read_file(path).and_then(parse_decision_log);
    if (!log) {
      print_warning(path.string() + ": not a log of decisions; skipped");
      continue;
    }
    decision_log &sum = all ? *all : all.emplace();
    sum.functions_matched += log->functions_matched;
    sum.functions_changed += log->functions_changed;
    sum.functions_unknown += log->functions_unknown;
    sum.matched_functions.append_range(log->matched_functions);
    sum.size += log->size;
    for (decision &made : log->decisions)
      if (seen.emplace(made.site, made.what, made.subject).second)
        sum.decisions.push_back(std::move(made));
  }
  return all;
}

std::optional<decision_log> read_build_log(const fs::path &profile) {
  const result<std::string> log_path = read_file(get_report_entry(profile) / log_path_name);
  return log_path ? read_decision_logs(*log_path) : std::nullopt;
}

std::optional<measurement> read_measurement(const fs::path &profile) {
  const result<std::string> bytes = read_file(get_report_entry(profile) / measurement_name);
  if (!bytes)
    return std::nullopt;
  return nlohmann::json::from_cbor(*bytes).get<measurement>();
}

}  // namespace callheat
