#include "core/profile/live-counts.h"

#include "callheat/live-format.h"

#include <algorithm>
#include <format>
#include <set>

namespace callheat {
namespace {

template <class T>
T read_object(std::string_view bytes, std::uint64_t offset) {
  T object{};
  bytes.copy(reinterpret_cast<char *>(&object), sizeof object, offset);
  return object;
}

class live_reader {
public:
  live_reader(std::string_view bytes, const live_header &header) : bytes_(bytes), header_(header) {}

  result<count_table> read_entries() {
    if (!read_layout())
      return make_failure("the file is damaged (wrong layout checksum)");
    for (const layout_row &row : rows_)
      for (std::uint64_t index = 0; index < row.size; index++)
        add_counter(row, index);
    for (std::uint64_t index = 0; index < header_.record_count; index++)
      add_record(read_object<live_record>(bytes_, header_.layout.get_record_offset(index)));
    add_module_name();
    add_entry(count_kind::lost_run, 0, header_.error_number, 0, header_.error_number != 0);
    return make_count_table(std::move(entries_));
  }

private:
  // Returns whether the rows match their checksum, and are disjoint ranges of the counters.
  bool read_layout() {
    std::uint64_t checksum = header_.layout.counter_bytes;
    for (std::uint64_t index = 0; index < header_.layout.row_count; index++) {
      rows_.push_back(read_object<layout_row>(bytes_, sizeof header_ + index * sizeof(layout_row)));
      checksum = rows_.back().add_to_checksum(checksum);
    }
    std::erase_if(rows_, [](const layout_row &row) { return row.size == 0; });
    std::ranges::sort(rows_, {}, &layout_row::first_counter);
    const std::uint64_t counter_count = header_.layout.counter_bytes / sizeof(std::uint64_t);
    std::uint64_t end = 0;
    for (const layout_row &row : rows_) {
      if (row.first_counter < end || add_saturating(row.first_counter, row.size) > counter_count)
        return false;
      end = row.first_counter + row.size;
    }
    return checksum == header_.layout.checksum;
  }

  // A count is negative if processes that share a file have raced.
  void add_entry(count_kind kind, id owner, std::uint64_t value, std::uint64_t detail,
                 std::uint64_t count) {
    if (static_cast<std::int64_t>(count) > 0)
      entries_.push_back({make_key(owner, kind), value, detail, count});
  }

  void add_counter(const layout_row &row, std::uint64_t index) {
    const std::uint64_t start = header_.is_discarding ? header_.layout.get_committed_offset()
                                                      : header_.layout.get_counters_offset();
    const auto word = read_object<std::uint64_t>(bytes_, start + (row.first_counter + index) *
                                                                     sizeof(std::uint64_t));
    const auto add = [&](std::uint64_t value, std::uint64_t position, std::uint64_t count) {
      add_entry(count_kind::gcov_counter, row.function, value, row.detail + position, count);
    };
    switch (get_gcov_array(row.detail)) {
    case gcov_array::top:
      return add(0, index / top_histogram_words, word);
    case gcov_array::ior:  // Only the alignment matters, and addresses vary between runs.
      return add((word | page_bytes) & -(word | page_bytes), index, word != 0);
    case gcov_array::time:
      add(0, index, word >> run_count_bits);
      return add(1, index, word % (std::uint64_t{1} << run_count_bits));
    default:
      return add(0, index, word);
    }
  }

  // The record's `detail` is the index of its histogram's first counter.
  void add_top_value(const live_record &record, std::uint64_t count) {
    auto row = std::ranges::upper_bound(rows_, record.detail, {}, &layout_row::first_counter);
    if (row-- != rows_.begin() && record.detail - row->first_counter < row->size)
      add_entry(count_kind::gcov_top_value, row->function, record.value,
                row->detail + (record.detail - row->first_counter) / top_histogram_words, count);
  }

  void add_record(const live_record &record) {
    const auto [first, second] = header_.is_discarding ? record.committed : record.counts;
    const auto kind = static_cast<count_kind>(record.key);
    if (kind == count_kind::gcov_top_value)
      return add_top_value(record, first);
    if (get_count_owner(kind) == count_owner::site) {
      add_entry(kind, record.key, record.value, record.detail, first);
      add_entry(count_kind::misprediction, record.key, record.value, 0, second);
      if (const id caller = record.caller & ~thread_index_mask)
        add_entry(count_kind::caller_target, record.key, record.value, caller, first);
    } else if (get_count_owner(kind) == count_owner::context) {
      add_entry(kind, record.key, record.value, record.detail, first);
      add_entry(kind, record.key, record.value + 1, record.detail, second);
    }
  }

  void add_module_name() {
    const std::string_view name(header_.module_name, sizeof header_.module_name);
    for (std::size_t offset = 0; offset < name.size(); offset += sizeof(std::uint64_t))
      if (const auto word = read_object<std::uint64_t>(name, offset))
        add_entry(count_kind::module_name, hash_text(name), offset, word, 1);
  }

  std::string_view bytes_;
  const live_header &header_;
  std::vector<layout_row> rows_;
  std::vector<count_entry> entries_;
};

}  // namespace

bool is_live_counts(std::string_view bytes) {
  const auto header = read_object<counts_header>(bytes, 0);
  return header.magic == counts_magic && header.version == live_version;
}

result<count_table> parse_live_counts(std::string_view bytes) {
  const auto header = read_object<live_header>(bytes, 0);
  if (bytes.size() < sizeof header || !header.matches_size(bytes.size()))
    return make_failure(std::format(
        "the file is truncated or damaged: its header does not match its size of {} bytes",
        bytes.size()));
  return live_reader(bytes, header).read_entries();
}

count_table normalize_live_counts(count_table sum) {
  const auto is_in_array = [](const count_entry &entry, gcov_array array) {
    return entry.kind() == count_kind::gcov_counter && get_gcov_array(entry.detail) == array;
  };
  std::uint64_t peak = 0;
  std::vector<count_entry> peaks;
  std::set<std::pair<std::uint64_t, std::uint64_t>> aligned;
  for (count_entry &entry : sum)
    if (is_in_array(entry, gcov_array::arcs)) {
      peak = std::max(peak, entry.count);
      if (peaks.empty() || peaks.back().owner() != entry.owner())
        peaks.push_back({make_key(entry.owner(), count_kind::gcov_peak)});
    } else if (is_in_array(entry, gcov_array::ior)) {  // The lowest alignment comes first.
      entry.count = aligned.emplace(entry.key, entry.detail).second;
    } else if (get_count_owner(entry.kind()) == count_owner::module) {
      entry.count = 1;
    }
  std::erase_if(sum, [](const count_entry &entry) { return entry.count == 0; });
  for (count_entry &entry : peaks)
    entry.count = peak;
  add_counts(sum, std::move(peaks));
  return sum;
}

}  // namespace callheat
