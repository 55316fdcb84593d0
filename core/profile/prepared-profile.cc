#include "core/profile/prepared-profile.h"

#include "core/profile/program-profile.h"
#include "core/support/record-json.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

namespace callheat {
namespace {

// The file is a header, a directory sorted by key, and the records as JSON.
struct file_header {
  char magic[8] = {'c', 'h', 'p', 'r', 'e', 'p', '0', '1'};
  std::uint64_t records = 0;
};

struct directory_row {
  std::uint64_t key;
  std::uint64_t offset;
  std::uint64_t size;
  std::uint64_t checksum;
};

// In the low byte of a key.
enum record_kind : std::uint8_t { function_record = 1, name_record, target_record };

}  // namespace

std::string write_prepared_profile(const program_profile &profile) {
  std::map<std::uint64_t, std::string> records;
  std::map<id, name_profile> names;
  for (const auto &[key, function] : profile.functions) {
    if (function.counts.shape.sizes[0] || function.counts.weight)
      records[key | function_record] = format_json(function.counts);
    name_profile &name = names[function.info.names.front()];
    name.functions.push_back(key);
    if (function.counts.weight >
        (name.hottest ? profile.functions.at(name.hottest).counts.weight : 0))
      name.hottest = key;
    for (const auto &[ordinal, site] : function.counts.sites)
      for (const target_count &target : site.targets) {
        records[target.function.key | target_record];
        for (const vtable_count &vtable : target.vtables)
          records[vtable.point.key | target_record];
      }
  }
  for (const auto &[key, name] : names)
    records[key | name_record] = format_json(name);

  file_header header;
  header.records = records.size();
  std::string bytes(reinterpret_cast<const char *>(&header), sizeof header);
  std::uint64_t offset = sizeof header + records.size() * sizeof(directory_row);
  for (const auto &[key, text] : records) {
    const directory_row row{key, offset, text.size(), hash_text(text, key)};
    bytes.append(reinterpret_cast<const char *>(&row), sizeof row);
    offset += text.size();
  }
  for (const auto &[key, text] : records)
    bytes += text;
  return bytes;
}

result<prepared_profile> prepared_profile::open(const fs::path &path) {
  std::error_code error;
  prepared_profile profile;
  const std::size_t size = profile.size_ = fs::file_size(path, error);
  if (error)
    return make_failure(path.string() + ": " + error.message());
  const auto foreign = make_failure(path.string() + ": not a whole prepared profile");
  if (size < sizeof(file_header))
    return foreign;
  const int file = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  void *mapping = file < 0 ? MAP_FAILED : mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file, 0);
  const int cause = errno;
  if (file >= 0)
    close(file);
  if (mapping == MAP_FAILED)
    return make_failure(path.string() + ": " + std::strerror(cause));
  profile.bytes_.reset(static_cast<const char *>(mapping),
                       [=](const char *) { munmap(mapping, size); });
  const auto *header = static_cast<const file_header *>(mapping);
  if (std::memcmp(header->magic, file_header().magic, sizeof header->magic) != 0 ||
      header->records > (size - sizeof *header) / sizeof(directory_row))
    return foreign;
  profile.records_ = header->records;
  return profile;
}

std::optional<std::string_view> prepared_profile::find(std::uint64_t key) const {
  const auto *first = reinterpret_cast<const directory_row *>(bytes_.get() + sizeof(file_header));
  const auto *row = std::partition_point(first, first + records_,
                                         [&](const directory_row &row) { return row.key < key; });
  if (row == first + records_ || row->key != key)
    return std::nullopt;
  if (row->offset <= size_ && row->size <= size_ - row->offset)
    if (const std::string_view text(bytes_.get() + row->offset, row->size);
        hash_text(text, key) == row->checksum)
      return text;
  damaged_ = true;
  return std::nullopt;
}

template <class Record>
std::optional<Record> prepared_profile::decode(std::uint64_t key) const {
  const std::optional<std::string_view> text = find(key);
  if (!text)
    return std::nullopt;
  result<Record> record = parse_record<Record>(*text);
  damaged_ = damaged_ || !record;
  return record ? std::optional(std::move(*record)) : std::nullopt;
}

std::optional<function_profile> prepared_profile::function(id key) const {
  return decode<function_profile>(key | function_record);
}

std::optional<name_profile> prepared_profile::name(id key) const {
  return decode<name_profile>(key | name_record);
}

bool prepared_profile::is_target(id key) const { return find(key | target_record).has_value(); }

}  // namespace callheat
