// Counts files, unit indexes, whole profiles, prepared profiles and .gcda files.
#include "callheat/live-format.h"
#include "core/profile/gcda-writer.h"
#include "core/profile/heap-contexts.h"
#include "core/profile/live-counts.h"
#include "core/profile/prepared-profile.h"
#include "core/profile/profile-directory.h"
#include "core/profile/program-profile.h"
#include "tool/support/temporary-directory.h"

#include <gtest/gtest.h>
#include <ranges>

namespace callheat {
namespace {

const fs::path version_1 = fs::path(CALLHEAT_FIXTURES) / "v1";

class profile_files : public testing::Test {
protected:
  fs::path write_file(const fs::path &name, std::string_view content) {
    EXPECT_TRUE(replace_file(directory / name, content));
    return directory / name;
  }

  static const trained_function &find_function(const program_profile &profile,
                                               std::string_view name) {
    for (const auto &[key, function] : profile.functions)
      if (function.info.self.name == name)
        return function;
    throw std::out_of_range(std::string(name));
  }

  temporary_directory directory;
};

TEST_F(profile_files, every_truncation_and_every_changed_byte_of_counts_is_noticed) {
  const std::string bytes = write_counts({{0x104, 1, 2, 3}, {0x204, 4, 5, 6}});
  EXPECT_EQ(read_counts(write_file("whole", bytes))->size(), 2U);
  for (std::size_t at = 0; at < bytes.size(); at++) {
    std::string changed = bytes;
    changed[at] ^= 0x40;
    EXPECT_FALSE(parse_counts(changed)) << at;
    EXPECT_FALSE(parse_counts(bytes.substr(0, at))) << at;
  }
}

TEST_F(profile_files, counts_out_of_order_are_refused) {
  EXPECT_FALSE(read_counts(write_file("file", write_counts({{0x204, 0, 0, 1}, {0x104, 0, 0, 1}}))));
}

TEST_F(profile_files, counts_saturate) {
  count_table sum{{0x104, 0, 0, UINT64_MAX - 1}};
  add_counts(sum, {{0x104, 0, 0, 2}, {0x204, 0, 0, UINT64_MAX / 2}}, 3);
  EXPECT_EQ(sum.at(0).count, UINT64_MAX);
  EXPECT_EQ(sum.at(1).count, UINT64_MAX);
}

TEST_F(profile_files, an_index_round_trips) {
  unit_index index = *parse_unit_index(*read_unit_text(list_unit_files(version_1).at(0)));
  index.functions.at(0).shape.flow = "1 0 0 ";
  index.functions.at(0).line = 7;
  const std::string text = write_unit_index(index);
  EXPECT_EQ(parse_unit_index(text)->functions.at(0).shape.flow, "1 0 0 ");
  EXPECT_EQ(write_unit_index(*parse_unit_index(text)), text);
}

TEST_F(profile_files, an_index_survives_another_line_end_but_no_edit) {
  const fs::path original = list_unit_files(version_1).at(0);
  std::string text = *read_file(original);
  EXPECT_TRUE(read_unit_text(write_file(original.filename(), text.insert(text.size() - 1, "\r"))));
  EXPECT_FALSE(read_unit_text(write_file(original.filename(), text.insert(3, " "))));
}

TEST_F(profile_files, an_inconsistent_index_is_refused) {
  unit_index index;
  index.functions.push_back({{}, {0x100}, false, {}, {{site_kind::table, 0, 0, 1}}});
  EXPECT_FALSE(parse_unit_index(write_unit_index(index)));
  index.files = {"a.c"};
  EXPECT_TRUE(parse_unit_index(write_unit_index(index)));
  index.version++;
  EXPECT_FALSE(parse_unit_index(write_unit_index(index)));
}

TEST_F(profile_files, version_1_opens_whole) {
  const program_profile profile = *load_profile(version_1);
  EXPECT_TRUE(profile.skipped.empty());
  EXPECT_EQ(profile.functions.size(), 7U);
  EXPECT_FALSE(profile.contexts.empty());
  const site_profile &site = find_function(profile, "dispatch").counts.sites.at(0);
  EXPECT_EQ(site.count, 100000U);
  EXPECT_EQ(site.targets.at(0).function.name, "up");
}

TEST_F(profile_files, missing_counts_do_not_mark_functions_cold) {
  fs::copy(version_1, directory / "copy", fs::copy_options::recursive);
  write_file(list_counts_files(directory / "copy").at(0), "lost");
  const program_profile profile = *load_profile(directory / "copy");
  EXPECT_EQ(profile.skipped.size(), 1U);
  EXPECT_TRUE(profile.is_empty());
  EXPECT_EQ(find_function(profile, "main").counts.shape.sizes[0], 0U);
}

TEST_F(profile_files, a_prepared_profile_answers_by_key) {
  const program_profile profile = *load_profile(version_1);
  const prepared_profile prepared =
      *prepared_profile::open(write_file("file", write_prepared_profile(profile)));
  const function_info &dispatch = find_function(profile, "dispatch").info;
  EXPECT_EQ(prepared.function(dispatch.self.key)->sites.at(0).count, 100000U);
  EXPECT_EQ(prepared.name(dispatch.names[0])->hottest, dispatch.self.key);
  EXPECT_TRUE(prepared.is_target(find_function(profile, "up").info.self.key));
  EXPECT_FALSE(prepared.is_target(dispatch.self.key));
  EXPECT_FALSE(prepared.function(compute_name_id("absent")));
  EXPECT_FALSE(prepared.is_damaged());
}

TEST_F(profile_files, a_truncated_prepared_profile_is_refused_or_known_to_be_damaged) {
  const program_profile profile = *load_profile(version_1);
  const std::string bytes = write_prepared_profile(profile);
  for (std::size_t size = 0; size < bytes.size(); size += 97)
    if (const auto prepared = prepared_profile::open(write_file("file", bytes.substr(0, size)))) {
      for (const auto &[key, function] : profile.functions) {
        prepared->function(key);
        prepared->name(function.info.names[0]);
      }
      EXPECT_TRUE(prepared->is_damaged()) << size;
    }
}

// One function with two arcs and a time counter, and one call by each of two threads.
std::string make_live_file(bool is_discarding) {
  const layout_row rows[] = {{0x100, encode_gcov_detail(9, gcov_array::arcs, 0), 2, 0},
                             {0x100, encode_gcov_detail(9, gcov_array::time, 0), 1, 2}};
  const live_layout layout{2, page_bytes,
                           rows[1].add_to_checksum(rows[0].add_to_checksum(page_bytes))};
  std::string bytes(layout.get_record_offset(4), '\0');
  const auto write_object = [&](std::uint64_t offset, const auto &object) {
    std::memcpy(&bytes[offset], &object, sizeof object);
  };
  write_object(0, live_header{counts_magic, live_version, layout, 4, 3, is_discarding});
  write_object(sizeof(live_header), rows);
  write_object(layout.get_committed_offset(), std::array<std::uint64_t, 1>{1});
  write_object(layout.get_counters_offset(),
               std::array<std::uint64_t, 3>{5, 7, std::uint64_t{6} << run_count_bits | 2});
  const std::uint64_t call = make_key(1 << 24, count_kind::call_target);
  const live_record records[] = {
      {{call, 0x100, 0, 1}, {3, 0}, {2, 0}}, {{0, 0x100}, {9}}, {{call, 0x100, 0, 2}, {4}}};
  write_object(layout.get_record_offset(0), records);
  return bytes;
}

std::vector<std::uint64_t> list_counts(const count_table &entries) {
  return {std::from_range, entries | std::views::transform(&count_entry::count)};
}

TEST_F(profile_files, live_files_of_a_module_are_summed) {
  write_file("counts/m-1-0.counts", make_live_file(false));
  write_file("counts/m-1-1.counts", make_live_file(true));
  const stored_counts stored = read_all_counts(directory / "");
  EXPECT_TRUE(stored.errors.empty());
  // The arcs, the sum of positions, the runs, the peak and the calls.
  EXPECT_EQ(list_counts(stored.modules.at("m.counts")),
            (std::vector<std::uint64_t>{6, 7, 6, 2, 7, 9}));
}

TEST_F(profile_files, a_live_file_with_another_size_or_layout_is_refused) {
  const std::string bytes = make_live_file(false);
  EXPECT_FALSE(parse_live_counts(bytes.substr(0, bytes.size() - 1)));
  EXPECT_FALSE(parse_live_counts(bytes + bytes));
  for (std::size_t index = 0; index < 2 * sizeof(layout_row); index++) {
    std::string changed = bytes;
    changed[sizeof(live_header) + index] ^= 0x40;
    EXPECT_FALSE(parse_live_counts(changed)) << index;
  }
}

TEST(heap_contexts, light_contexts_lose_their_callers_but_not_their_allocations) {
  std::vector<count_entry> entries{{make_key(0x100, count_kind::context), 0xa00, 0, 1}};
  for (const id context : {0x200, 0x300, 0x400}) {
    const std::uint64_t figures = make_key(context, count_kind::context_figure);
    entries.push_back({make_key(context, count_kind::context), 0xb00, 0x100, 1});
    entries.push_back({figures, std::to_underlying(heap_statistic::allocations), 0, 10});
    entries.push_back({figures, std::to_underlying(heap_statistic::kilobyte_ticks), 0, context});
  }
  const auto contexts = collect_contexts(make_count_table(entries), 1);
  ASSERT_EQ(contexts.size(), 3U);
  EXPECT_EQ(contexts.at(contexts.at(0x400).parent).site, 0xa00U);
  EXPECT_EQ(contexts.rbegin()->second.parent, 0U);
  EXPECT_EQ(contexts.rbegin()->second.figures.allocations, 20);
}

using words = std::vector<std::uint32_t>;
constexpr std::uint32_t arcs_tag = 0x01a10000, top_tag = 0x01a70000;

// The body of the record with this tag, in a file for one function.
words find_gcda_record(const function_profile &profile, std::uint32_t tag) {
  const std::string bytes = write_gcda(1, {{77, 100, 2, &profile}});
  words file(bytes.size() / 4);
  std::memcpy(file.data(), bytes.data(), bytes.size());
  for (auto record = file.begin() + 4; *record;) {
    const auto end = record + 2 + record[1] / 4;
    if (*record == tag)
      return {record + 2, end};
    record = end;
  }
  return {};
}

TEST(gcda, writes_function_and_arc_records) {
  const function_profile profile{
      {0xabc, {2}},
      {{gcov_array::arcs, 1, false, 0, 0x500000006}, {gcov_array::arcs, 2, false, 0, 9}}};
  EXPECT_EQ(find_gcda_record(profile, 0x01000000), (words{77, 0, 0xabc}));
  EXPECT_EQ(find_gcda_record(profile, arcs_tag), (words{0, 0, 6, 5}));
}

TEST(gcda, a_forged_size_is_not_allocated) {
  EXPECT_TRUE(find_gcda_record({{0, {UINT32_MAX}}}, arcs_tag).empty());
}

TEST(gcda, histograms_are_padded_and_no_value_exceeds_its_total) {
  const function_profile profile{
      {}, {{gcov_array::top, 0, false, 0, 10}, {gcov_array::top, 0, true, 42, 99}}};
  EXPECT_EQ(find_gcda_record(profile, top_tag), (words{10, 0, 1, 0, 42, 0, 10, 0, 0, 0, 0, 0}));
}

}  // namespace
}  // namespace callheat
