// Reads .afdo files. No element count sizes an allocation: each loop stops at the end of the input.
#include "core/samples/afdo-format.h"

#include <format>
#include <optional>
#include <vector>

namespace callheat::afdo {
namespace {

constexpr std::size_t header_bytes = 3 * word_bytes;

// create_gcov stamps this, GCC 4.7's version, on the layout of version 1 unless told otherwise.
constexpr std::uint32_t create_gcov_default_version = 0x3430372a;

// Each reference to a name copies it. These bound the copies by the size of the file.
constexpr std::uint64_t base_name_bytes = 64 << 20;
constexpr std::uint64_t name_bytes_per_file_byte = 64;

struct layout {
  bool lengths_in_words;
  bool has_files;  // And a summary.
  bool has_timestamps;
};

// The layouts that occur under a version number, GCC's own first. create_gcov 0.19 writes any
// number over its one layout, and version 3 gained its timestamps without a new number.
std::vector<layout> list_layouts(std::uint32_t version) {
  constexpr layout words{true, false, false}, bytes{false, false, false};
  switch (version) {
  case 1:
  case create_gcov_default_version:
    return {words, bytes};
  case 2:
    return {bytes, words};
  case 3:
    return {{false, true, true}, {false, true, false}, words};
  default:
    return {};
  }
}

std::uint32_t decode_word(std::string_view content, std::size_t position) {
  std::uint32_t value = 0;
  for (std::size_t i = word_bytes; i-- > 0;)
    value = value << 8 | static_cast<unsigned char>(content[position + i]);
  return value;
}

// After the first error, every read returns zero and every loop stops.
class reader {
public:
  reader(std::string_view content, layout format)
      : content_(content), layout_(format),
        name_budget_(base_name_bytes + name_bytes_per_file_byte * content.size()) {}

  result<sample_profile> read_profile() {
    sample_profile profile;
    if (layout_.has_files)
      skip_summary();
    read_names();
    read_functions(profile);
    skip_trailer();
    if (error_)
      return std::unexpected(*error_);
    return profile;
  }

  int get_section_count() const { return section_count_; }

private:
  void set_error(const std::string &cause) {
    if (!error_)
      error_ = failure{std::format("byte {}, in the {}: {}", field_, section_, cause)};
  }

  std::string_view read_bytes(std::uint64_t size) {
    if (error_)
      return {};
    field_ = position_;
    if (size > content_.size() - position_) {
      set_error(std::format("truncated or corrupt file: expected {} more bytes, found {}", size,
                            content_.size() - position_));
      return {};
    }
    position_ += size;
    return content_.substr(field_, size);
  }

  std::uint32_t read_word() {
    const std::string_view bytes = read_bytes(word_bytes);
    return bytes.empty() ? 0 : decode_word(bytes, 0);
  }

  std::uint64_t read_counter() {
    const std::string_view bytes = read_bytes(2 * word_bytes);
    return bytes.empty()
               ? 0
               : std::uint64_t{decode_word(bytes, word_bytes)} << 32 | decode_word(bytes, 0);
  }

  std::uint64_t read_count() {
    const std::uint64_t value = read_counter();
    if (value > max_sample_count)
      set_error(std::format("negative count {}", static_cast<std::int64_t>(value)));
    return value;
  }

  std::string_view read_string() {
    const std::uint64_t length = read_word();
    const std::string_view bytes =
        read_bytes(layout_.lengths_in_words ? length * word_bytes : length);
    if (!bytes.empty() && bytes.back() != '\0')
      set_error("string without a terminating NUL");
    return bytes.substr(0, bytes.find('\0'));
  }

  sample_location read_location() {
    const std::uint32_t packed = read_word();
    return remove_copy_id({packed >> discriminator_bits, packed & discriminator_mask});
  }

  sample_symbol get_symbol(std::uint64_t index) {
    if (index >= names_.size()) {
      set_error(std::format("name index {} is out of range; the table has {} entries", index,
                            names_.size()));
      return {};
    }
    const auto [name, file] = names_[index];
    if (name.size() + file.size() > name_budget_) {
      set_error(std::format("the referenced names exceed {} times the file size",
                            name_bytes_per_file_byte));
      return {};
    }
    name_budget_ -= name.size() + file.size();
    return {std::string(name), std::string(file)};
  }

  void enter_section(const char *section, std::uint32_t tag) {
    section_ = section;
    if (const std::uint32_t found = read_word(); found != tag)
      set_error(
          std::format("expected the tag {:#x}, found {:#x}; the file is corrupt", tag, found));
    section_count_ += !error_;
  }

  void skip_summary() {
    enter_section("summary", summary_tag);
    read_bytes(5 * 2 * word_bytes);
    for (std::uint64_t remaining = read_counter(); remaining > 0 && !error_; remaining--)
      read_bytes(5 * word_bytes);
  }

  void read_names() {
    enter_section("name table", names_tag);
    read_word();
    std::vector<std::string_view> files;
    for (std::uint32_t remaining = layout_.has_files ? read_word() : 0; remaining > 0 && !error_;
         remaining--)
      files.push_back(read_string());
    for (std::uint32_t remaining = read_word(); remaining > 0 && !error_; remaining--) {
      const std::string_view name = read_string();
      const std::uint32_t file = layout_.has_files ? read_word() : unknown_file;
      if (file != unknown_file && file >= files.size())
        set_error(std::format("file index {} is out of range; the table has {} entries", file,
                              files.size()));
      names_.emplace_back(name, file < files.size() ? files[file] : std::string_view());
    }
  }

  void read_functions(sample_profile &profile) {
    enter_section("function table", functions_tag);
    read_word();
    for (std::uint32_t remaining = read_word(); remaining > 0 && !error_; remaining--) {
      const std::uint64_t head_count = read_count();
      const std::uint64_t timestamp = layout_.has_timestamps ? read_counter() : 0;
      sample_function &function = profile.functions[get_symbol(read_word())];
      function.head_count = add_samples(function.head_count, head_count);
      function.timestamp = merge_timestamps(function.timestamp, timestamp);
      read_body(function, 0);
    }
  }

  void read_body(sample_function &function, std::size_t depth) {
    if (depth > max_inline_depth)
      return set_error(std::format("inline depth exceeds the limit of {}", max_inline_depth));
    std::uint32_t lines = read_word();
    std::uint32_t instances = read_word();
    for (; lines > 0 && !error_; lines--)
      read_line(function.lines[read_location()]);
    for (; instances > 0 && !error_; instances--) {
      sample_functions &callees = function.inlined[read_location()];
      read_body(callees[get_symbol(read_word())], depth + 1);
    }
  }

  void read_line(sample_line &line) {
    std::uint32_t targets = read_word();
    line.count = add_samples(line.count, read_count());
    for (; targets > 0 && !error_; targets--) {
      read_word();  // The histogram's kind, which GCC ignores too.
      std::uint64_t &calls = line.targets[get_symbol(read_counter())];
      calls = add_samples(calls, read_count());
    }
  }

  // Nothing here is used, but a file without the trailer is truncated.
  void skip_trailer() {
    enter_section("module table", modules_tag);
    read_word();
    const bool has_modules = read_word() != 0;
    if (has_modules || position_ == content_.size())
      return;
    enter_section("working set", working_set_tag);
    if (read_word() == working_set_words)
      read_bytes(working_set_words * word_bytes);
  }

  std::string_view content_;
  layout layout_;
  std::uint64_t name_budget_;
  std::size_t position_ = header_bytes;
  std::size_t field_ = header_bytes;  // Where the last read began.
  const char *section_ = "header";
  int section_count_ = 0;
  std::vector<std::pair<std::string_view, std::string_view>> names_;  // With their source files.
  std::optional<failure> error_;
};

// A .gcda file has the same magic word. Its version is four characters, such as "B22*".
bool is_gcda_version(std::uint32_t version) { return version >> 24 >= '0' && version >> 24 <= 'Z'; }

}  // namespace

result<sample_profile> parse_profile(std::string_view content, const std::string &origin) {
  if (content.size() < header_bytes + word_bytes)
    return make_failure(std::format("{}: truncated AutoFDO header: expected {} bytes, found {}",
                                    origin, header_bytes + word_bytes, content.size()));
  const std::uint32_t version = decode_word(content, word_bytes);
  if (is_gcda_version(version) && decode_word(content, header_bytes) != names_tag)
    return make_failure(origin + ": holds gcov counters from an instrumented run, not samples");

  // Reports the error of the layout under which the most sections parse.
  failure error{std::format("AutoFDO version {} is not supported; 1 to 3 are", version)};
  int max_section_count = -1;
  for (const layout &format : list_layouts(version)) {
    reader attempt(content, format);
    result<sample_profile> profile = attempt.read_profile();
    if (profile)
      return profile;
    if (attempt.get_section_count() > max_section_count) {
      max_section_count = attempt.get_section_count();
      error = profile.error();
    }
  }
  return make_failure(origin + ": " + error.message);
}

}  // namespace callheat::afdo
