#include "gimple/sites/annotations.h"

#include "gimple/inspect/walk.h"

namespace callheat {
namespace {

// The layout is that of an indirect call's histogram, which may hold no negative values: a total,
// the number of pairs, and the pairs. No real total is this large.
constexpr gcov_type annotation_mark = 0x63616c6c68656174;
constexpr unsigned annotation_word_count = 6;

}  // namespace

void attach_annotation(gimple *statement, const site_annotation &annotation) {
  const histogram_value value = gimple_alloc_histogram_value(cfun, HIST_TYPE_INDIR_CALL, statement);
  const gcov_type words[annotation_word_count] = {
      annotation_mark,
      2,
      static_cast<gcov_type>(annotation.function >> 8),
      annotation.ordinal,
      static_cast<gcov_type>(annotation.hint),
      static_cast<gcov_type>(std::min<std::uint64_t>(annotation.hinted_bytes, INT64_MAX))};
  value->n_counters = annotation_word_count;
  value->hvalue.counters = XNEWVEC(gcov_type, annotation_word_count);
  std::copy_n(words, annotation_word_count, value->hvalue.counters);
  gimple_add_histogram_value(cfun, statement, value);
}

std::optional<site_annotation> find_annotation(gimple *statement) {
  for (histogram_value value = gimple_histogram_value(cfun, statement); value;
       value = value->hvalue.next) {
    const gcov_type *words = value->hvalue.counters;
    if (value->type == HIST_TYPE_INDIR_CALL && value->n_counters == annotation_word_count &&
        words[0] == annotation_mark)
      return site_annotation{static_cast<id>(words[2]) << 8, static_cast<std::uint32_t>(words[3]),
                             static_cast<temperature>(words[4]),
                             static_cast<std::uint64_t>(words[5])};
  }
  return std::nullopt;
}

void remove_annotation(gimple *statement) {
  while (const histogram_value value =
             gimple_histogram_value_of_type(cfun, statement, HIST_TYPE_INDIR_CALL))
    gimple_remove_histogram_value(cfun, statement, value);
}

std::vector<annotated_site> list_annotated_sites() {
  std::vector<annotated_site> sites;
  if (VALUE_HISTOGRAMS(cfun))
    for (gimple *statement : list_statements(cfun))
      if (const std::optional<site_annotation> annotation = find_annotation(statement))
        sites.push_back({statement, *annotation});
  return sites;
}

}  // namespace callheat
