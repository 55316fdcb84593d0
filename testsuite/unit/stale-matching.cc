#include "core/profile/stale-matching.h"

#include <gtest/gtest.h>

namespace callheat {
namespace {

using count_list = std::vector<std::optional<std::uint64_t>>;
using counter_list = std::vector<std::optional<std::uint32_t>>;
constexpr std::uint32_t loop_test = 11, call = 22, new_test = 33;

// entry -> test <-> body, test -> exit. It is entered 2 times, and the body runs 1000 times.
function_profile make_trained_loop() {
  const flow_graph graph{{{}, {}, 0, 1},
                         {{0, 1}, {1, 2, 1}, {1, 3, 0}, {2, 1}, {3, 0}},
                         {{loop_test, 1, {}, true}, {call, 2, 5}}};
  return {{0, {2}, encode_flow_graph(graph)},
          {{gcov_array::arcs, 0, false, 0, 1000}, {gcov_array::arcs, 1, false, 0, 2}}};
}

TEST(flow_graph, counters_determine_all_counts) {
  const function_profile trained = make_trained_loop();
  const flow_counts counts =
      compute_trained_counts(*decode_flow_graph(trained.shape.flow), trained);
  EXPECT_EQ(counts.blocks, (count_list{2, 1002, 1000, 2}));
  EXPECT_EQ(counts.edges, (count_list{2, 1000, 2, 1000, 2}));
  EXPECT_EQ(count_site_executions(trained).at(5), 1000U);
}

TEST(flow_graph, inconsistent_text_is_refused) {
  for (const char *text : {"", "0 0 ", "1 1 0 0 1 0 ", "1 0 0 7 1 0 0 ", "1 0 0 7 ", "1 0 0", "? "})
    EXPECT_FALSE(decode_flow_graph(text)) << text;
}

TEST(stale_matching, an_added_early_exit_is_never_taken) {
  const flow_graph edited{
      counter_list(5),
      {{0, 1}, {1, 2, 1}, {1, 4, 0}, {2, 4, 1, 0.5}, {2, 3, 0, 0.5}, {3, 1}, {4, 0}},
      {{loop_test, 1, {}, true}, {new_test, 2, {}, true}, {call, 3, 0}}};
  const stale_match match = *match_stale_function(make_trained_loop(), edited);
  EXPECT_EQ(match.counts.blocks, (count_list{2, 1002, 1000, 1000, 2}));
  EXPECT_EQ(match.counts.edges, (count_list{2, 1000, 2, 0, 1000, 1000, 2}));
  EXPECT_EQ(match.ordinals.at(0), 5U);
}

TEST(stale_matching, an_added_branch_that_rejoins_follows_the_estimate) {
  const flow_graph edited{
      counter_list(6),
      {{0, 1}, {1, 2, 1}, {1, 5, 0}, {2, 3, 1, 1}, {2, 4, 0, 3}, {3, 4}, {4, 1}, {5, 0}},
      {{loop_test, 1, {}, true}, {new_test, 2, {}, true}, {call, 4, 0}}};
  EXPECT_EQ(match_stale_function(make_trained_loop(), edited)->counts.blocks,
            (count_list{2, 1002, 1000, 250, 1000, 2}));
}

TEST(stale_matching, a_rewritten_function_does_not_match) {
  const flow_graph edited{counter_list(2), {{0, 1}, {1, 0}}, {{new_test, 1}}};
  EXPECT_FALSE(match_stale_function(make_trained_loop(), edited));
  EXPECT_FALSE(match_stale_function({}, edited));
}

}  // namespace
}  // namespace callheat
