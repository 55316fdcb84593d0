#include "core/profile/profile-directory.h"

#include "core/profile/live-counts.h"

#include <algorithm>
#include <charconv>
#include <format>
#include <span>

namespace callheat {
namespace {

// Adds up equal neighbours in sorted `entries`.
void fold_entries(count_table &entries) {
  std::size_t size = 0;
  for (const count_entry &entry : entries)
    if (size && !(entries[size - 1] < entry))
      entries[size - 1].count = add_saturating(entries[size - 1].count, entry.count);
    else
      entries[size++] = entry;
  entries.resize(size);
}

// A live file's name is MODULE-LAYOUT-SLOT.counts, and a lost run's is MODULE-ERRNO.lost.
std::string get_merged_name(const fs::path &file) {
  const std::string stem = file.stem();
  return stem.substr(0, stem.find('-')) + ".counts";
}

// Adds in pairs, so that the time does not grow with the square of the number of files.
count_table sum_files(std::span<const fs::path> files, std::vector<failure> &errors) {
  if (files.size() > 1) {
    count_table sum = sum_files(files.first(files.size() / 2), errors);
    add_counts(sum, sum_files(files.subspan(files.size() / 2), errors));
    return sum;
  }
  result<count_table> entries = files.empty() ? count_table{} : read_counts(files.front());
  if (entries)
    return std::move(*entries);
  errors.push_back(entries.error());
  return {};
}

struct module_files {
  std::vector<fs::path> merged, live;
  std::vector<count_entry> lost_runs;
};

}  // namespace

std::vector<fs::path> list_files(const fs::path &directory, std::string_view extension) {
  std::vector<fs::path> files;
  std::error_code missing;
  for (fs::directory_iterator next(directory, missing), end; next != end; next.increment(missing))
    if (next->path().extension() == extension)
      files.push_back(next->path());
  std::ranges::sort(files);
  return files;
}

count_table make_count_table(std::vector<count_entry> entries) {
  std::ranges::sort(entries, std::less{});
  fold_entries(entries);
  return entries;
}

void add_counts(count_table &sum, count_table addend, std::uint64_t weight) {
  for (count_entry &entry : addend)
    if (__builtin_mul_overflow(entry.count, weight, &entry.count))
      entry.count = UINT64_MAX;
  if (sum.empty()) {
    sum = std::move(addend);
  } else if (!addend.empty()) {
    count_table merged(sum.size() + addend.size());
    std::ranges::merge(sum, addend, merged.begin(), std::less{});
    sum = std::move(merged);
  }
  fold_entries(sum);
}

result<count_table> parse_counts(std::string_view bytes) {
  counts_header header;
  if (bytes.empty())
    return make_failure("the file is empty");
  bytes.copy(reinterpret_cast<char *>(&header), sizeof header);
  if (header.magic != counts_magic)
    return make_failure("not a callheat counts file");
  if (bytes.size() < sizeof header)
    return make_failure(std::format("truncated file: expected a header of {} bytes, found {}",
                                    sizeof header, bytes.size()));
  if (header.version != profile_version)
    return make_failure(std::format("unknown format version {}", header.version));
  bytes.remove_prefix(sizeof header);
  count_table entries(bytes.size() / sizeof(count_entry));
  if (header.entries > entries.size())
    return make_failure(std::format("truncated file: expected {} entries, found {}", header.entries,
                                    entries.size()));
  if (header.entries * sizeof(count_entry) != bytes.size() || header.checksum != hash_text(bytes))
    return make_failure("the file is damaged (wrong checksum)");
  bytes.copy(reinterpret_cast<char *>(entries.data()), bytes.size());
  if (!std::ranges::is_sorted(entries, std::less{}))
    return make_failure("the entries are out of order");
  return entries;
}

std::string write_counts(const count_table &entries) {
  const std::string_view body(reinterpret_cast<const char *>(entries.data()),
                              entries.size() * sizeof(count_entry));
  const counts_header header{.entries = entries.size(), .checksum = hash_text(body)};
  return std::string(reinterpret_cast<const char *>(&header), sizeof header).append(body);
}

result<count_table> read_counts(const fs::path &path) try {
  const result<std::string> bytes = read_file(path);
  if (!bytes)
    return std::unexpected(bytes.error());
  result<count_table> entries =
      is_live_counts(*bytes) ? parse_live_counts(*bytes) : parse_counts(*bytes);
  if (!entries)
    return make_failure(path.string() + ": " + entries.error().message);
  return entries;
} catch (const std::bad_alloc &) {
  return make_failure(path.string() + ": not enough memory to read the file");
}

stored_counts read_all_counts(const fs::path &profile) {
  std::map<std::string, module_files> modules;
  for (const fs::path &file : list_counts_files(profile)) {
    const std::string name = get_merged_name(file);
    (name == file.filename() ? modules[name].merged : modules[name].live).push_back(file);
  }
  for (const fs::path &file : list_files(profile / "counts", ".lost")) {
    const std::string stem = file.stem();
    std::uint64_t error_number = 0;
    std::from_chars(stem.data() + stem.find('-') + 1, stem.data() + stem.size(), error_number);
    modules[get_merged_name(file)].lost_runs.push_back(
        {make_key(0, count_kind::lost_run), error_number, 0, 1});
  }
  stored_counts stored;
  for (auto &[name, files] : modules) {
    count_table entries = normalize_live_counts(sum_files(files.live, stored.errors));
    add_counts(entries, sum_files(files.merged, stored.errors));
    add_counts(entries, make_count_table(std::move(files.lost_runs)));
    stored.modules.emplace(name, std::move(entries));
  }
  return stored;
}

result<std::string> read_unit_text(const fs::path &path) {
  result<std::string> text = read_file(path);
  if (!text)
    return text;
  // Version control may have changed the line ending, or an editor added a byte order mark.
  if (text->starts_with("\xef\xbb\xbf"))
    text->erase(0, 3);
  text->erase(text->find_last_not_of("\r\n") + 1);
  if (text->empty())
    return make_failure(path.string() + ": the file is empty");
  *text += '\n';
  if (format_hex(hash_text(*text)) != path.stem())
    return make_failure(path.string() + ": the file is truncated or damaged (wrong checksum)");
  return text;
}

}  // namespace callheat
