#include "core/samples/perf-script.h"
#include "core/samples/text-lines.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace callheat {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;

const std::string mapping =
    "PERF_RECORD_MMAP2 70001/70001: [0x555000(0x2000) @ 0x1000 fe:00 12 3]: r-xp /my dir/app\n";

result<perf_recording> parse_script(std::string_view text) {
  perf_script_parser parser;
  while (!text.empty())
    if (const result<> added = parser.add_line(take_line(text)); !added)
      return std::unexpected(added.error());
  return parser.take_recording();
}

TEST(sample_perf, finds_the_address_among_any_of_the_usual_fields) {
  for (const char *sample :
       {"          555010", "70001           555010", "70001/70002  555010 (/my dir/app)",
        "  my app 70001 [003]  1769.209565:     555020 cpu-clock:u:   555010 f+0x10 (/my 555030 "
        "dir/app)",
        "app 70001 1.5: 555010 added"}) {
    const perf_recording recording = *parse_script(mapping + sample);
    EXPECT_TRUE(is_perf_script(sample)) << sample;
    EXPECT_EQ(recording.files.at(1).path, "/my dir/app");
    EXPECT_THAT(recording.files.at(1).instruction_counts, ElementsAre(Pair(0x1010, 1))) << sample;
  }
}

TEST(sample_perf, branch_records_give_branches_and_the_ranges_between_them) {
  for (const char *records : {" 0x555040/0x555010/P/-/-/3  0x555100/0x555020/M/-/-/0/IND_CALL ",
                              " 0x555040(/my dir/app)/0x555010(/my dir/app)/P/-/-/3 0x555100(/my "
                              "dir/app)/0x555020(/my dir/app)/P/-/-/0"}) {
    const perf_recording recording = *parse_script(mapping + "70001 555010" + records);
    EXPECT_THAT(recording.files[1].range_counts, ElementsAre(Pair(Pair(0x1020, 0x1040), 1)));
    EXPECT_THAT(recording.branch_counts,
                ElementsAre(Pair(Pair(code_address{1, 0x1040}, code_address{1, 0x1010}), 1),
                            Pair(Pair(code_address{1, 0x1100}, code_address{1, 0x1020}), 1)));
  }
}

TEST(sample_perf, mappings_follow_fork_exec_and_remapping) {
  const perf_recording recording = *parse_script(
      mapping + "PERF_RECORD_FORK(8:8):(70001:70001)\nPERF_RECORD_FORK(9:9):(70001:70001)\n"
                "9 PERF_RECORD_COMM exec: other:9/9\n"
                "9 PERF_RECORD_MMAP2 9/9: [0x555000(0x1000) @ 0 <ab12>]: r-xp /other\n"
                "8 555001\n9 555002\n9 556003\n"
                "PERF_RECORD_MMAP 70001/70001: [0x555800(0x100) @ 0]: x /plugin\n"
                "70001 555804\n70001 555905\n");
  EXPECT_THAT(recording.files[0].instruction_counts, ElementsAre(Pair(0x556003, 1)));
  EXPECT_THAT(recording.files[1].instruction_counts, ElementsAre(Pair(0x1001, 1), Pair(0x1905, 1)));
  EXPECT_THAT(recording.files[2].instruction_counts, ElementsAre(Pair(2, 1)));
  EXPECT_EQ(recording.files[2].build_id, "ab12");
  EXPECT_THAT(recording.files[3].instruction_counts, ElementsAre(Pair(4, 1)));
}

TEST(sample_perf, errors_name_the_cause) {
  const std::pair<const char *, const char *> cases[] = {
      {"app 1 1.5: cpu-clock:\n\t 1010 f (/app)\n", "perf script -G"},
      {"555010 0x555040/0x5550", "expected a branch record"},
      {"PERF_RECORD_MMAP2 1/1: [0x555000(0x20", "expected 'PERF_RECORD_MMAP2"}};
  for (const auto &[text, message] : cases)
    EXPECT_THAT(parse_script(text).error().message, HasSubstr(message));
}

TEST(sample_perf, llvm_text_is_not_taken_for_a_recording) {
  for (const char *text :
       {"run : 300000 : 100000 # 555010\n", "# 555010\nf:1:1\n", " 1: 100000\n", "prose"})
    EXPECT_FALSE(is_perf_script(text)) << text;
}

}  // namespace
}  // namespace callheat
