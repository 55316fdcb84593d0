#include "core/samples/sample-index.h"

#include <gtest/gtest.h>

namespace callheat {
namespace {

const fs::path fixtures = fs::path(CALLHEAT_FIXTURES) / "samples";

sample_index build_index(std::string_view text) {
  return sample_index(*parse_samples(text, "p.txt"));
}

// As in the text format, with a '?' after an ambiguous name.
std::string format_site(const std::optional<sampled_site> &site) {
  if (!site)
    return "none";
  std::string text = std::to_string(site->count);
  for (const sampled_target &target : site->targets)
    text += " " + target.name + (target.ambiguous ? "?:" : ":") + std::to_string(target.count);
  return text;
}

TEST(sample_names, known_suffixes_are_stripped) {
  for (const char *name :
       {"f", "f.isra.0", "f.constprop.12.isra.0", "f.part.0.cold", "f.cold.1", "f.lto_priv.0",
        "f.localalias", "f.__uniq.1234.llvm.5678", "f.isra.0.callheat.heap.3.cold"})
    EXPECT_EQ(strip_suffixes(name), "f") << name;
  for (const char *name : {"", ".cold", "f.0", "f._omp_fn.0", "f.partial.1", "f.avx2", "f."})
    EXPECT_EQ(strip_suffixes(name), name);
}

TEST(sample_names, only_a_real_unified_variant_is_replaced) {
  EXPECT_EQ(replace_unified_variant("_ZN9RC4EngineD4Ev"), "_ZN9RC4EngineD2Ev");
  EXPECT_EQ(replace_unified_variant("_ZN1AILi32EA10_iS1_EC4IiEET_"),
            "_ZN1AILi32EA10_iS1_EC2IiEET_");
  for (const char *name :
       {"_ZN9RC4Engine3runEv", "_ZN1AIZN1BC4EvE1LE1fEv", "MD4Init", "_ZN99999999999999999999999"})
    EXPECT_EQ(replace_unified_variant(name), name);
}

TEST(sample_index, prefers_the_longest_context) {
  for (const char *name : {"dispatch.txt", "create-gcov-v1.afdo", "gcc-16.afdo"}) {
    const sample_index index(*read_samples(fixtures / name));
    const sample_frame call{"apply", 1, 99};  // No sample has this discriminator.
    EXPECT_EQ(format_site(index.site_at({{"mixed", 2, 0}, call})),
              "1000 up:400 down:350 twice:250");
    EXPECT_EQ(format_site(index.site_at({{"main", 2, 0}, {"steady", 2, 0}, call})), "500 down:500");
    EXPECT_EQ(format_site(index.site_at({call})), "1500 down:850 up:400 twice:250");
    EXPECT_EQ(format_site(index.site_at({{"other", 2, 0}, call})),
              format_site(index.site_at({call})));
  }
}

TEST(sample_index, finds_a_function_that_only_this_build_inlines) {
  const sample_index index = build_index("g.isra.0:0:1\n 1: 9 up:9\n");
  EXPECT_EQ(format_site(index.site_at({{"f", 4, 0}, {"*g", 1, 0}})), "9 up:9");
  EXPECT_EQ(format_site(index.site_at({{"g", 2, 0}})), "none");
  EXPECT_EQ(format_site(index.site_at({{"f", 1, 0}})), "none");
  EXPECT_EQ(format_site(index.site_at({})), "none");
}

TEST(sample_index, a_matching_context_without_the_call_has_no_targets) {
  const sample_index index = build_index("f:0:1\n 1: g:0\n  0: 9\ng:0:9\n 1: 9 up:9\n");
  EXPECT_EQ(format_site(index.site_at({{"f", 1, 0}, {"g", 1, 0}})), "none");
}

TEST(sample_index, tries_the_discriminator_and_then_the_line) {
  const sample_index index = build_index("f:0:1\n 1: 50\n 1.1: 9 up:8\n 1.2: 5 down:5\n"
                                         " 2.1: g:0\n  -1: 3 up:3\n 2.2: g:0\n  -1: 4 down:4\n");
  EXPECT_EQ(format_site(index.site_at({{"f", 1, 2}})), "5 down:5");
  EXPECT_EQ(format_site(index.site_at({{"f", 1, 0}})), "14 up:8 down:5");
  const sample_frame above{"g", static_cast<std::uint32_t>(-1), 0};
  EXPECT_EQ(format_site(index.site_at({{"f", 2, 1}, above})), "3 up:3");
  EXPECT_EQ(format_site(index.site_at({{"f", 2, 7}, above})), "7 down:4 up:3");
}

TEST(sample_index, a_promoted_and_inlined_target_counts_by_its_entries) {
  const sample_index index = build_index("f:0:1\n 1: 100 down:30\n 1: up:970\n  0: 70\n  1: 900\n");
  EXPECT_EQ(format_site(index.site_at({{"f", 1, 0}})), "100 up:70 down:30");
  EXPECT_TRUE(index.is_target("up"));
  EXPECT_FALSE(index.is_target("f"));
}

TEST(sample_index, an_inlined_operand_is_no_target) {
  const sample_index index(*read_samples(fixtures / "shapes.txt"));
  EXPECT_TRUE(index.has_function("count_sides"));
  EXPECT_EQ(format_site(index.site_at({{"count_sides", 3, 0}})),
            "1000 _ZNK8triangle5sidesEv:700 _ZNK6square5sidesEv:300");
}

TEST(sample_index, direct_callees_can_be_left_out) {
  const sample_index index = build_index("f:0:1\n 1: 10 next:10 up:6 down:4\n");
  EXPECT_EQ(format_site(
                index.site_at({{"f", 1, 0}}, [](std::string_view name) { return name == "next"; })),
            "10 up:6 down:4");
}

TEST(sample_index, clones_are_one_target_and_duplicate_names_are_ambiguous) {
  const std::pair<const char *, const char *> cases[] = {
      {"g:3 g.constprop.0:2 g.callheat.1:1", "6 g:6"},
      {"g.lto_priv.0:4 g.part.0.lto_priv.1:2", "6 g:6"},
      {"g.lto_priv.0:6\ng:0:6", "6 g:6"},
      {"g.lto_priv.0:4 g.lto_priv.1:2", "6 g?:6"},
      {"g.lto_priv.0:4 g:2", "6 g?:6"},
      {"g.__uniq.1:6\ng.__uniq.2.cold:0:1", "6 g?:6"},
      {"f.part.0:6", "none"},
  };
  for (const auto &[targets, site] : cases)
    EXPECT_EQ(
        format_site(build_index(std::string("f:0:1\n 1: 6 ") + targets).site_at({{"f", 1, 0}})),
        site);
}

TEST(sample_index, duplicate_symbol_names_are_ambiguous) {
  sample_profile profile;
  profile.functions[{"f"}].lines[{1, 0}] = {6, {{{"g", "a.c"}, 6}}};
  profile.functions[{"g", "b.c"}].head_count = 1;
  EXPECT_EQ(format_site(sample_index(profile).site_at({{"f", 1, 0}})), "6 g?:6");
}

TEST(sample_index, a_static_function_has_the_sites_of_its_own_file) {
  sample_profile profile;
  profile.functions[{"f", "/old/a.c"}].lines[{1, 0}] = {6, {{{"up"}, 6}}};
  profile.functions[{"f", "/old/b.c"}].lines[{1, 0}] = {4, {{{"down"}, 4}}};
  const sample_index index(profile);
  EXPECT_EQ(format_site(index.site_at({{"f", 1, 0, "src/b.c"}})), "4 down:4");
  EXPECT_EQ(format_site(index.site_at({{"f", 1, 0}})), "10 up:6 down:4");
}

// Quadratic queries would take minutes.
TEST(sample_index, many_queries_share_the_sum_of_many_instances) {
  constexpr std::uint32_t instance_count = 20000;
  sample_profile profile;
  for (std::uint32_t line = 0; line < instance_count; line++)
    profile.functions[{"f"}].inlined[{line, 0}][{"g"}].lines[{1, 0}] = {1, {{{"up"}, 1}}};
  const sample_index index(profile);
  for (std::uint32_t line = 0; line < instance_count; line++)
    ASSERT_EQ(index.site_at({{"other", line, 0}, {"g", 1, 0}})->count, instance_count);
}

TEST(sample_index, site_counts_omit_lines_without_calls) {
  EXPECT_EQ(build_index("f:0:1\n 1: 99\n 2: 5 up:7\n 3: 20 up:9\n").site_counts(),
            (std::vector<std::uint64_t>{20, 7}));
}

}  // namespace
}  // namespace callheat
