#include "core/support/files.h"
#include "core/support/ids.h"

#include "gimple/driver/remarks.h"

namespace callheat {
namespace {

// A log is named after the output of its compilation, so that a rebuild replaces it. An LTO link's
// partitions add their suffix to the link's name.
std::string compute_log_name() {
  std::string output = fs::path(getpwd()) / (dump_base_name ? dump_base_name : main_input_filename);
  const std::size_t suffix = flag_wpa      ? output.rfind(".wpa")
                             : flag_ltrans ? output.find(".ltrans", output.rfind('/'))
                                           : std::string::npos;
  const std::string stem = format_hex(hash_text(output.substr(0, suffix)));
  return suffix == std::string::npos ? stem : stem + output.substr(suffix);
}

// The link may now have fewer partitions than it had before.
void remove_partition_logs(const fs::path &directory, const std::string &link_log_name) {
  const std::string prefix = link_log_name.substr(0, link_log_name.find('.')) + ".ltrans";
  std::error_code error;
  for (fs::directory_iterator entry(directory, error), end; !error && entry != end;
       entry.increment(error))
    if (std::error_code ignored; entry->path().filename().string().starts_with(prefix))
      fs::remove(entry->path(), ignored);
}

}  // namespace

void remarks::record_outcome(const proposal_site &site, const outcome &result) {
  const expanded_location location = expand_location(site.location);
  decision entry{.what = result.what,
                 .subject = result.subject,
                 .detail = result.method ? *result.method : get_message(result.method.error()),
                 .done = result.method.has_value(),
                 .count = result.count,
                 .site_count = site.count,
                 .size = result.size,
                 .trained_site = site.trained_site,
                 .function = get_display_name(site.function),
                 .file = location.file ? location.file : "",
                 .line = static_cast<std::uint32_t>(location.line),
                 .operand = result.operand};
  entry.site = hash_text(entry.function, hash_number(site.discriminator, entry.line));
  // There are too many of these for remarks.
  const bool is_cold =
      result.what == action::inline_rare || result.method == std::unexpected(refusal::cold_site);
  if (dump_enabled_p() && !is_cold)
    dump_printf_loc(entry.done ? MSG_OPTIMIZED_LOCATIONS : MSG_MISSED_OPTIMIZATION,
                    site.dump_location, "callheat: %s\n", describe_decision(entry).c_str());
  log.decisions.push_back(std::move(entry));
}

void remarks::write_results() const {
  if (opts_.summary && !log.decisions.empty()) {
    const std::string summary = summarize_decisions(log.decisions);
    for (const auto line : summary | std::views::split('\n'))
      if (!line.empty())
        inform(UNKNOWN_LOCATION, "callheat: %s", std::string(std::from_range, line).c_str());
  }
  if (opts_.log.empty() || flag_syntax_only || symtab->state == PARSING)
    return;
  const std::string name = compute_log_name();
  if (flag_wpa)
    remove_partition_logs(opts_.log, name);
  // The log serves only the report, so a failure to write it must not affect the build.
  (void)replace_file(fs::path(opts_.log) / (name + ".json"), write_decision_log(log));
}

}  // namespace callheat
