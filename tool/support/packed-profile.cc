#include "tool/support/packed-profile.h"

#include "core/profile/profile-directory.h"
#include "tool/support/errors.h"

#include <charconv>
#include <format>
#include <fstream>
#include <memory>
#include <unistd.h>
#include <zstd.h>

namespace callheat {
namespace {

constexpr std::string_view signature_line = "callheat packed profile 1\n";
constexpr std::string_view signature_prefix = "callheat packed profile ";
constexpr int compression_level = 12;
// Far above any real profile's; the declared size is checked against it before allocating.
constexpr std::uint64_t max_compression_ratio = 1000;

std::string read_file_start(const fs::path &path) {
  if (std::error_code error; !fs::is_regular_file(path, error))
    return "";
  std::string start(signature_line.size(), '\0');
  start.resize(std::ifstream(path, std::ios::binary).read(start.data(), start.size()).gcount());
  return start;
}

result<std::string> decompress_frame(std::string_view frame) {
  const unsigned long long size = ZSTD_getFrameContentSize(frame.data(), frame.size());
  if (size == ZSTD_CONTENTSIZE_ERROR || size == ZSTD_CONTENTSIZE_UNKNOWN)
    return make_failure("damaged packed profile: invalid zstd frame header");
  if (size > max_file_bytes)
    return make_failure(std::format("unpacks to {} bytes, more than the limit of 2 GiB", size));
  if (size > frame.size() * max_compression_ratio)
    return make_failure(std::format("truncated or damaged packed profile: {} bytes unpack to {}, "
                                    "more than the limit of {} times as many",
                                    frame.size(), size, max_compression_ratio));
  std::string archive(size, '\0');
  const std::size_t status = ZSTD_decompress(archive.data(), size, frame.data(), frame.size());
  if (ZSTD_isError(status))
    return make_failure(
        std::format("truncated or damaged packed profile: {}", ZSTD_getErrorName(status)));
  return archive;
}

// Only names that a profile has are accepted, so no member is written outside the directory.
bool is_member_name(const fs::path &name) {
  return (name.parent_path() == "counts" && name.extension() == ".counts") ||
         (name.parent_path() == "units" && name.extension() == ".json");
}

// Each member is a line "SIZE NAME" and then SIZE bytes.
result<> extract_members(std::string_view archive, const fs::path &directory) {
  while (!archive.empty()) {
    const std::string_view header = archive.substr(0, archive.find('\n'));
    std::size_t size = 0;
    const auto [size_end, error] = std::from_chars(header.begin(), header.end(), size);
    const std::string_view name(size_end + (size_end != header.end()), header.end());
    if (error != std::errc() || size >= archive.size() - header.size() || name.contains('\0') ||
        !is_member_name(name))
      return make_failure("damaged packed profile: invalid member header");
    archive.remove_prefix(header.size() + 1);
    if (result<> written = replace_file(directory / name, archive.substr(0, size)); !written)
      return written;
    archive.remove_prefix(size);
  }
  return {};
}

}  // namespace

bool is_packed_profile(const fs::path &path) {
  return read_file_start(path).starts_with(signature_prefix);
}

std::map<std::string, std::string> serialize_counts(const fs::path &directory) {
  std::map<std::string, std::string> files;
  for (const auto &[name, counts] : read_all_counts(directory).modules)
    files[name] = write_counts(counts);
  return files;
}

std::string pack_profile(const fs::path &directory) {
  std::string archive;
  const auto add_member = [&](const char *part, const fs::path &file, const std::string &content) {
    archive += std::format("{} {}/{}\n{}", content.size(), part, file.filename().string(), content);
    if (archive.size() > max_file_bytes)
      throw std::runtime_error(directory.string() + ": larger than the limit of 2 GiB");
  };
  // A pack without a damaged file would pass for a whole profile.
  for (const fs::path &file : list_counts_files(directory))
    unwrap_result(read_counts(file));
  for (const auto &[name, content] : serialize_counts(directory))
    add_member("counts", name, content);
  for (const fs::path &file : list_unit_files(directory))
    add_member("units", file, unwrap_result(read_unit_text(file)));

  const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(),
                                                                     ZSTD_freeCCtx);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, compression_level);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
  std::string frame(ZSTD_compressBound(archive.size()), '\0');
  const std::size_t size =
      ZSTD_compress2(context.get(), frame.data(), frame.size(), archive.data(), archive.size());
  if (ZSTD_isError(size))
    throw std::runtime_error(std::format("cannot compress: {}", ZSTD_getErrorName(size)));
  return std::string(signature_line).append(frame, 0, size);
}

std::string read_packed_profile(const fs::path &path) {
  const std::string start = read_file_start(path);
  if (start == signature_line || access(path.c_str(), R_OK) != 0)
    return unwrap_result(read_file(path));
  const char *cause =
      !start.starts_with(signature_prefix)   ? "not a profile directory or a packed profile"
      : start.size() < signature_line.size() ? "truncated packed profile"
      : start.ends_with('\r')
          ? "damaged packed profile: its line ends were converted; store it as a binary file"
          : "a packed profile of an unknown version; this callheat reads version 1";
  throw std::runtime_error(std::format("{}: {}", path.string(), cause));
}

void unpack_profile(std::string_view packed, const std::string &source_name,
                    const fs::path &directory) {
  const result<> extracted =
      decompress_frame(packed.substr(signature_line.size())).and_then([&](const auto &archive) {
        return extract_members(archive, directory);
      });
  if (!extracted)
    throw std::runtime_error(source_name + ": " + extracted.error().message);
}

}  // namespace callheat
