// A whole profile, through the planners and the writers. The input is a unit's index, a line end
// and a live or merged counts file; a merged one's checksum and order are put right.
#include "core/plan/clone-plan.h"
#include "core/plan/length-plan.h"
#include "core/profile/gcda-writer.h"
#include "core/profile/live-counts.h"
#include "core/profile/prepared-profile.h"
#include "core/profile/profile-directory.h"
#include "core/profile/stale-matching.h"
#include "testsuite/fuzz/fuzz.h"

namespace callheat {

void fuzz(std::string_view input) {
  const std::string_view unit = input.substr(0, input.find('\n') + 1);
  std::string_view counts = input.substr(unit.size());
  static_cast<void>(parse_counts(counts));
  const result<count_table> live = parse_live_counts(counts);
  counts.remove_prefix(std::min(counts.size(), sizeof(counts_header)));
  count_table entries(counts.size() / sizeof(count_entry));
  counts.copy(reinterpret_cast<char *>(entries.data()), entries.size() * sizeof(count_entry));
  entries = live ? normalize_live_counts(*live) : make_count_table(std::move(entries));
  fs::remove_all("fuzz-input/units");
  scratch_file("units/" + format_hex(hash_text(unit)) + ".json", unit);
  scratch_file("counts/module.counts", write_counts(entries));

  program_profile profile = *load_profile("fuzz-input");
  const options opts =
      *parse_options({{"heap", ""}, {"aggressive", entries.size() % 2 ? "on" : "off"}});
  require(bool(plan_all_clones(profile, opts)));
  const prepared_profile prepared =
      *prepared_profile::open(scratch_file("prepared", write_prepared_profile(profile)));
  for (const auto &[key, function] : profile.functions) {
    prepared.function(key);
    write_gcda(1, {{1, 1000, 10, &function.counts}});
    if (const std::optional<flow_graph> graph = decode_flow_graph(function.counts.shape.flow))
      match_stale_function(function.counts, *graph);
    for (const auto &[ordinal, site] : function.counts.sites) {
      plan_length_classes(site, 16, opts);
      plan_unrolled_bytes(site, opts);
    }
  }
  require(!prepared.is_damaged());
}

}  // namespace callheat
