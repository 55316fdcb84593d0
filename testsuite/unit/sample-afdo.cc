#include "core/samples/afdo-format.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace callheat {
namespace {

using testing::HasSubstr;

const fs::path fixtures = fs::path(CALLHEAT_FIXTURES) / "samples";

std::string encode_words(std::initializer_list<std::uint32_t> values) {
  std::string bytes;
  for (const std::uint32_t value : values)
    for (int shift = 0; shift < 32; shift += 8)
      bytes += static_cast<char>(value >> shift);
  return bytes;
}

std::string encode_string(const std::string &text) {
  return encode_words({static_cast<std::uint32_t>(text.size() + 1)}) + text + '\0';
}

// A file of version 2 with one name, up to the first function's instance.
std::string encode_file_start(const std::string &name = "f") {
  return encode_words({afdo::magic, 2, 0, afdo::names_tag, 0, 1}) + encode_string(name) +
         encode_words({afdo::functions_tag, 0, 1, 0, 0});
}

const std::string file_end = encode_words({afdo::modules_tag, 0, 0});

std::string get_error(const std::string &content) {
  const auto profile = parse_samples(content, "p.afdo");
  return profile ? "accepted" : profile.error().message;
}

sample_profile parse_valid(std::string_view content) { return *parse_samples(content, "p.txt"); }

sample_profile normalize_text(std::string_view content) {
  return normalize_for_gcc(parse_valid(content));
}

TEST(sample_afdo, reads_what_create_gcov_writes) {
  for (const char *name :
       {"create-gcov-default.afdo", "create-gcov-v1.afdo", "create-gcov-v2.afdo"}) {
    const auto profile = read_samples(fixtures / name);
    ASSERT_TRUE(profile) << profile.error().message;
    EXPECT_EQ(profile->functions.at({"down"}).head_count, 850u);
    EXPECT_EQ(profile->functions.at({"mixed"}).inlined.at({2, 0}).at({"apply"}).lines.at({1, 3}),
              (sample_line{1000, {{{"up"}, 400}, {{"down"}, 350}, {{"twice"}, 250}}}));
  }
}

TEST(sample_afdo, writes_the_bytes_that_gcc_accepts) {
  const sample_profile profile = *read_samples(fixtures / "dispatch.txt");
  EXPECT_EQ(write_afdo(profile), *read_file(fixtures / "gcc-16.afdo"));
}

TEST(sample_afdo, reads_version_3_with_and_without_timestamps) {
  const std::string start = encode_words({afdo::magic, 3, 0, afdo::summary_tag}) +
                            std::string(48, '\0') + encode_words({afdo::names_tag, 0, 1}) +
                            encode_string("a.c") + encode_words({1}) + encode_string("f") +
                            encode_words({0, afdo::functions_tag, 0, 1, 7, 0});
  const std::string body = encode_words({0, 1, 0, 2 << 16 | 1, 0, 9, 0}) + file_end;
  sample_function f;
  f.head_count = 7;
  f.lines[{2, 1}].count = 9;
  EXPECT_EQ(parse_valid(start + body).functions, (sample_functions{{{"f", "a.c"}, f}}));
  f.timestamp = 5;
  EXPECT_EQ(parse_valid(start + encode_words({5, 0}) + body).functions,
            (sample_functions{{{"f", "a.c"}, f}}));
}

TEST(sample_afdo, truncated_file_is_rejected) {
  const std::string whole = *read_file(fixtures / "create-gcov-v1.afdo");
  // The working set is optional, so a file may end where it would start.
  const std::size_t valid_size = whole.rfind(encode_words({afdo::working_set_tag}));
  for (std::size_t size = afdo::word_bytes; size < whole.size(); size++)
    EXPECT_THAT(get_error(whole.substr(0, size)),
                HasSubstr(size == valid_size ? "accepted" : "truncated"));
}

TEST(sample_afdo, errors_name_the_cause) {
  EXPECT_THAT(get_error(encode_words({afdo::magic, 9, 0, 0})),
              HasSubstr("p.afdo: AutoFDO version 9"));
  EXPECT_THAT(get_error(write_afdo({})), HasSubstr("-gdwarf-4"));
  EXPECT_THAT(get_error("adcg*22B" + encode_words({1, 0})), HasSubstr("instrumented run"));
  EXPECT_THAT(get_error(encode_file_start() + encode_words({4, 0, 0}) + file_end),
              HasSubstr("in the function table: name index 4 is out of range"));
  EXPECT_THAT(get_error(encode_file_start() + encode_words({0, 1, 0, 0, 0, ~0u, ~0u}) + file_end),
              HasSubstr("negative"));
  EXPECT_THAT(get_error(encode_file_start() + encode_words({0, ~0u, ~0u})), HasSubstr("truncated"));
}

TEST(sample_afdo, nesting_and_memory_are_bounded) {
  std::string deep = encode_file_start();
  for (std::size_t depth = 0; depth < 10 * max_inline_depth; depth++)
    deep += encode_words({0, 0, 1, 0});
  EXPECT_THAT(get_error(deep), HasSubstr("inline depth exceeds"));

  std::string wide = encode_file_start(std::string(1 << 20, 'f')) + encode_words({0, 0, 1000});
  for (int i = 0; i < 1000; i++)
    wide += encode_words({0, 0, 0, 0});
  EXPECT_THAT(get_error(wide + file_end), HasSubstr("times the file size"));
}

TEST(sample_afdo, clones_and_parts_are_merged_and_targets_removed) {
  EXPECT_EQ(normalize_text("f:0:3\n 1: 3 g.isra.0:3\nf.constprop.0:0:4\n 1: 4 g:4\n"
                           "f.part.0:0:2\n 2: 2\n"),
            parse_valid("f:0:7\n 1: 7\n 2: 2\n"));
}

TEST(sample_afdo, static_functions_keep_the_base_names_of_their_files) {
  sample_profile profile;
  profile.functions[{"f.lto_priv.0", "/src/a.c"}].head_count = 1;
  profile.functions[{"f.lto_priv.1", "/src/b.c"}].head_count = 2;
  profile.functions[{"g.isra.0", "/src/b.c"}].head_count = 3;
  EXPECT_EQ(parse_valid(write_afdo(normalize_for_gcc(profile))).functions,
            (sample_functions{{{"f.lto_priv.1", "a.c"}, {1}},
                              {{"f.lto_priv.2", "b.c"}, {2}},
                              {{"g", "b.c"}, {3}}}));
}

TEST(sample_afdo, inlined_constructors_get_the_name_that_gcc_compiles) {
  EXPECT_EQ(normalize_text("f:0:1\n 1: _ZN1AC4Ev:0\n  0: 5\n"),
            parse_valid("f:0:1\n 1: _ZN1AC2Ev:0\n  0: 5\n"));
}

TEST(sample_afdo, weighted_sums_cover_targets_and_inlined_instances) {
  sample_profile sum = parse_valid("f:0:1\n 1: 2 g:2\n");
  add_sample_profile(sum, parse_valid("f:0:1\n 1: 3 g:1 h:2\n 2: k:0\n  0: 4611686018427387904\n"),
                     10);
  EXPECT_EQ(sum, parse_valid("f:0:11\n 1: 32 g:12 h:20\n 2: k:0\n  0: 9223372036854775807\n"));
}

TEST(sample_afdo, huge_counts_are_scaled_but_never_to_zero) {
  EXPECT_EQ(normalize_text("f:0:1\n 1: 4294967296\n 2: 8\n 3: 0\n"),
            parse_valid("f:0:1\n 1: 1073741824\n 2: 2\n 3: 0\n"));
}

}  // namespace
}  // namespace callheat
