#include "core/samples/sample-profile.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace callheat {
namespace {

using testing::HasSubstr;

const fs::path fixtures = fs::path(CALLHEAT_FIXTURES) / "samples";

sample_profile parse_valid(std::string_view text) {
  const auto profile = parse_samples(text, "p.txt");
  EXPECT_TRUE(profile) << profile.error().message;
  return profile ? *profile : sample_profile{};
}

std::string get_error(std::string_view text) {
  const auto profile = parse_samples(text, "p.txt");
  return profile ? "accepted" : profile.error().message;
}

constexpr std::string_view canonical_text = "run:30:1\n"
                                            " 1.2: 10 up:6 down:4\n"
                                            " 2: step:15\n"
                                            "  1: 15\n"
                                            " 3: 5\n";

TEST(sample_text, reads_lines_targets_and_instances) {
  sample_function run;
  run.head_count = 1;
  run.lines[{1, 2}] = {10, {{{"up"}, 6}, {{"down"}, 4}}};
  run.inlined[{2, 0}][{"step"}].lines[{1, 0}].count = 15;
  run.lines[{3, 0}].count = 5;
  EXPECT_EQ(parse_valid(canonical_text).functions, (sample_functions{{{"run"}, run}}));
}

TEST(sample_text, reads_the_same_however_it_is_typed) {
  for (const char *text : {
           "\xef\xbb\xbfrun:30:1\r\n 1.2: 10 up:6 down:4\r\n 2: step:15\r\n  1: 15\r\n 3: 5",
           "run:30:1\r 1.2: 10 up:6 down:4\r 2: step:15\r  1: 15\r 3: 5\r",
           "run:30:1\n\t1.2:\t10\tup:6\tdown:4\n\t2: step:15\n\t\t1: 15\n\t3: 5\n",
           "# a\n\nrun:30:1 \n 1.2: 10 up:6 down:4 # b\n \n 2: step:15\n# c\n  1: 15\n 3: 5\n",
           "  run : 30 : 1\n    1.2:10  up: 6 down :4\n    2 : step:15\n        1: 15\n    3: 5\n",
           "run:30:1\n 1.2: 10 up:6 down:4\n 1.2: vtables _ZTV1A:10\n 2: step:15\n  1: 15\n"
           "  !Attributes: 1\n 3: 5\n",
           "run:30:1\n\u00a0"
           "1.2: 10\u202fup:6\u00a0"
           "down:\u200b4\n 2: step:15\n  1: 15\n 3: 5\n",
           "run:6:1\n 1.2: 6 up:6\n 3: 5\nrun:24:0\n 2: step:15\n  1: 15\n 1.2: 4 down:4\n",
       })
    EXPECT_EQ(parse_valid(text), parse_valid(canonical_text)) << text;
}

TEST(sample_text, names_may_hold_colons_and_bracketed_blanks) {
  const sample_profile profile = parse_valid("a::f(int, int):9:1\n 1: 9 b::g<x, y>:5 file.c:h:4\n");
  EXPECT_EQ(profile.functions.at({"a::f(int, int)"}).lines.at({1, 0}),
            (sample_line{9, {{{"b::g<x, y>"}, 5}, {{"file.c:h"}, 4}}}));
}

TEST(sample_text, a_target_may_be_any_demangled_name) {
  for (const std::string name :
       {"operator new", "K::operator bool", "K::size() const", "K::operator<", "K::operator>>(int)",
        "void f<1>(int (*)())", "f()::{lambda()#1}::operator()"})
    EXPECT_EQ(parse_valid("f:9:1\n 1: 9 " + name + ":5 g:4\n").functions.at({"f"}).lines.at({1, 0}),
              (sample_line{9, {{{name}, 5}, {{"g"}, 4}}}))
        << name;
}

// 66562 is copy 2, with 4 iterations per execution, of discriminator 2. 98306 is copy 3.
TEST(sample_text, copies_of_a_loop_are_added_to_the_base_discriminator) {
  EXPECT_EQ(parse_valid("f:0:1\n 1.66562: 10\n 1.98306: 3 g:3\n 1.799: 1\n 2.98306: h:0\n  0: 5\n"),
            parse_valid("f:0:1\n 1.2: 43 g:3\n 1.799: 1\n 2.2: h:0\n  0: 5\n"));
  EXPECT_EQ(
      parse_valid("f:0:1\n 1.799: 1\n").functions.at({"f"}).lines.begin()->first.discriminator,
      799u);
}

TEST(sample_text, a_checksum_marks_a_profile_of_pseudo_probes) {
  EXPECT_TRUE(parse_valid("f:1:1\n 1: 1\n !CFGChecksum: 123\n").has_probe_numbers);
}

TEST(sample_text, a_negative_offset_wraps) {
  EXPECT_EQ(parse_valid("f:1:1\n -2: 1\n"), parse_valid("f:1:1\n 65534: 1\n"));
}

TEST(sample_text, sums_saturate) {
  const sample_profile profile = parse_valid("f:1:1\n 1: 18446744073709551615\n 1: 7\n");
  EXPECT_EQ(profile.functions.at({"f"}).lines.at({1, 0}).count, max_sample_count);
}

TEST(sample_text, errors_name_the_line_and_the_cause) {
  const std::pair<const char *, const char *> cases[] = {
      {"", "p.txt: the file is empty"},
      {"# nothing\n", "p.txt: the profile has no functions"},
      {"hello world\n", "p.txt:1: expected a header"},
      {" 1: 10\n", "p.txt:1: expected a header"},
      {"f:1:1\n1: 10\n", "p.txt:2: expected a function's name, or an indented line"},
      {"f:1:1\r\n\r\n 1: 1,000\n", "p.txt:3: expected a count in plain digits, found '1,000'"},
      {"f:1:1\n 1: -5\n", "p.txt:2: expected a count"},
      {"f:1:1\n 1:", "p.txt:2: expected a count in plain digits, found nothing"},
      {"f:1:1\n 1: 99999999999999999999\n", "p.txt:2: expected a count of at most"},
      {"f:1:1\n 70000: 1\n", "p.txt:2: expected a line offset of at most 65535"},
      {"f:1:1\n 1: 9 up 5 down:4\n", "p.txt:2: expected 'target:count', found 'up'"},
      {"f:1:1\n 1: 9 up:5, down:4\n", "p.txt:2: expected a count"},
      {"f:1:1\n 1: up:5 down:4\n", "p.txt:2: expected the line's count before its targets"},
      {"f:1:1\n 1: g:5\n\t1: 5\n", "p.txt:3: tabs and spaces are mixed"},
      {"[f:1 @ g:1:1\n", "p.txt:1: expected a context"},
      {"f:1:1\n\x01\n", "p.txt:2: binary data"},
      {"\xff\xfe", "p.txt: is UTF-16"},
      {"PERFILE2", "callheat flags use --samples"},
      {"f:1:1\n 1: 9 up:5,down:4\n", "p.txt:2: expected a count in plain digits, found '5,down'"},
      {"f:1:1\n 1: 9 up down:4\n", "p.txt:2: expected 'target:count', found 'up'"},
      {"6699318081062747564:9:1\n 1: 9\n",
       "p.txt:1: function name '6699318081062747564' is an MD5"},
  };
  for (const auto &[text, message] : cases)
    EXPECT_THAT(get_error(text), HasSubstr(message));
}

TEST(sample_text, nesting_is_bounded) {
  std::string text = "f:1:1\n";
  for (std::size_t depth = 1; depth <= max_inline_depth; depth++)
    text += std::string(depth, ' ') + "1: f:1\n";
  EXPECT_EQ(get_error(text), "accepted");
  EXPECT_THAT(get_error(text + std::string(max_inline_depth + 1, ' ') + "1: f:1\n"),
              HasSubstr("inline depth exceeds"));
}

TEST(sample_text, adds_up_as_llvm_profdata_does) {
  const std::string once = *read_file(fixtures / "dispatch.txt");
  EXPECT_EQ(*read_samples(fixtures / "llvm-merged.txt"), parse_valid(once + once));
}

TEST(sample_text, calling_contexts_go_to_their_last_function) {
  const sample_profile profile = *read_samples(fixtures / "llvm-contexts.txt");
  EXPECT_EQ(profile.functions.at({"apply"}).lines.at({1, 0}),
            (sample_line{1500, {{{"up"}, 400}, {{"down"}, 850}, {{"twice"}, 250}}}));
  EXPECT_EQ(profile.functions.at({"main"}).head_count, 1u);
}

TEST(sample_text, llvm_binary_formats_are_rejected_with_the_fix) {
  for (const char *name : {"llvm-binary.prof", "llvm-extbinary.prof"})
    EXPECT_THAT(read_samples(fixtures / name).error().message,
                testing::AllOf(HasSubstr(name), HasSubstr("llvm-profdata merge --sample --text")));
}

}  // namespace
}  // namespace callheat
